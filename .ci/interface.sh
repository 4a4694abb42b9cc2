# Checks that a program written against the last release still builds: no public item or feature is gone or changed.
# The arguments are for `cargo rustdoc`.
set -euxo pipefail
release=247902be6efa6083fa14feae1dcbdbf698c152f7
tools=$(dirname "$CARGO_TARGET_DIR")/tools
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Its own profile optimises its dependencies, which takes far longer than it saves.
CARGO_TARGET_DIR=$tools/target cargo install --config 'profile.dev.package."*".opt-level=0' --config profile.dev.debug=false \
    --debug --locked --root "$tools" cargo-semver-checks --version 0.51.0

options=("$@")
export RUSTDOC=$PWD/.ci/rustdoc
describe() {
    cargo rustdoc "${options[@]}" -- --cap-lints allow \
        -Zunstable-options --output-format json --document-private-items --document-hidden-items
    mv "$(find "$CARGO_TARGET_DIR" -maxdepth 3 -path '*/doc/bevy_director.json')" "$work/$1.json"
}
describe current

# The release's source gets today's manifest, so that Bevy is not checked a second time.
mkdir "$work/release"
git ls-files -z | xargs -0 cp --parents -t "$work/release"
rm -r "$work/release/src"
git archive $release src docs | tar -xC "$work/release"
# Deliberate additions, each with its upgrade step in docs/migrating.md.
sed -i 's/^    pub roll_deg: .*/&\n    pub lead_deg: Option<ScalarTrack>,/' "$work/release/src/sequence/shot.rs"
(cd "$work/release" && describe release)

"$tools/bin/cargo-semver-checks" semver-checks --release-type minor \
    --baseline-rustdoc "$work/release.json" --current-rustdoc "$work/current.json"

features() { sed -n '/^\[features\]/,/^$/s/^\([a-z0-9_]*\) = .*/\1/p' | sort; }
lost=$(comm -23 <(git show $release:Cargo.toml | features) <(features <Cargo.toml))
[ -z "$lost" ]
