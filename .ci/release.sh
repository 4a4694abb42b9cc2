# Checks that the last release's manual and examples still compile against today's crate.
# The arguments are for `cargo build`.
set -euo pipefail
export RUSTC_WORKSPACE_WRAPPER=$PWD/.ci/check-only
release=247902be6efa6083fa14feae1dcbdbf698c152f7
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

features() { sed -n '/^\[features\]/,/^$/s/^\([a-z0-9_]*\) = .*/\1/p' | sort; }
lost=$(comm -23 <(git show $release:Cargo.toml | features) <(features <Cargo.toml))
[ -z "$lost" ] || { echo "features of the release are gone: $lost" >&2; exit 1; }

# They become further examples of today's package, so that Bevy is not built a second time.
ln -s "$PWD"/* "$work"
cp --remove-destination Cargo.toml Cargo.lock "$work"
mkdir "$work/release"
git archive $release README.md docs examples | tar -xmC "$work/release"
cd "$work"

# Each block of Rust becomes a function, as it does in a doctest. The manual calls the feature of a game that turns on our editor `authoring`.
awk '
    BEGIN { print "#![allow(unused, missing_docs)]\nfn main() {}" }
    /^```/ && !fenced { fenced = 1; rust = /^```(rust|no_run|$)/; code = ""; line = FNR; next }
    /^```/ {
        fenced = 0
        result = code ~ /\(\(\)\)\n$/ ? "-> Result<(), impl Sized>" : ""
        if (rust) printf "// %s:%d\nfn block_%d() %s {\n%s}\n", FILENAME, line, ++blocks, result, code
    }
    fenced { sub(/^ *#( |$)/, ""); sub(/feature = "authoring"/, "feature = \"editor\""); code = code $0 "\n" }
    END { exit !blocks }
' release/README.md release/docs/*.md >release/examples/manual.rs

for path in release/examples/*.rs release/examples/*/main.rs; do
    name=$(basename "${path%/main.rs}" .rs)
    printf '\n[[example]]\nname = "release_%s"\npath = "%s"\n' "$name" "$path" >>Cargo.toml
done
cargo build --keep-going --example 'release_*' "$@"
