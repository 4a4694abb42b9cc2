# Runs Clippy on all the code, and type-checks the features apart from each other. The argument is every feature that can be on together.
set -euo pipefail
export RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/check-only

# A feature that changes a crate under Bevy makes it build twice, here and for whoever switches that feature.
under_bevy() {
    cargo tree --edges normal,build,dev --prefix none --format '{p} {f}' --features "$1" | sed 's/ (\*)//' | sort -u |
        grep -Ff <(cargo tree --package bevy_render --prefix none --format '{p} ' | sed 's/ (.*/ /')
}
plain=$(under_bevy editor)
full=$(under_bevy "$1")
diff <(echo "$plain") <(echo "$full")

set -x
LINT=clippy cargo build --all-targets -p bevy_director -p bevy_director_fuzz --features "$1"
# The examples differ without `animation`.
LINT=clippy cargo build --examples --features titles

# As a test, it gets the dev-dependencies' Bevy, which is built. platforms.sh checks `titles` and `studio`.
# Those in a pair share no code. `llm` and `cli` are `draft` without and with `voices`.
for features in "" gizmos,yarn rewrite,audio viewfinder,avian3d animation export interchange llm cli; do
    cargo test --no-run --lib --no-default-features --features "$features"
done
