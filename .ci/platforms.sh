# Checks that the crate builds for the web and Windows, builds its docs,
# and checks that x86-64 and wasm32 give the recorded hashes.
set -euxo pipefail
cache=$(dirname "$CARGO_TARGET_DIR")
web=wasm32-unknown-unknown
windows=x86_64-pc-windows-msvc

if command -v micromamba >/dev/null; then
    # conda-forge has both standard libraries for this version.
    packages=(rust rust-std-$web rust-std-$windows)
    [ -x "$cache/rust/bin/cargo" ] || micromamba create -qy -p "$cache/rust" -c conda-forge "${packages[@]/%/=1.96.0}"
    export PATH=$cache/rust/bin:$PATH
else
    rustup target add $web $windows
fi
export CARGO_TARGET_DIR=$cache/platforms CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false

# These have no dev-dependencies, so a shipping build and an authoring build get only the parts of Bevy that they ask for.
cargo check --lib --no-default-features --features titles --target $web
# blake3 would otherwise need that platform's C compiler.
CARGO_FEATURE_PURE=1 cargo check --features studio --target $windows

# As for the last of those, so that Bevy is not checked again.
documented=(--lib --features studio --target $windows)
CARGO_FEATURE_PURE=1 RUSTDOC=$PWD/.ci/rustdoc cargo rustdoc "${documented[@]}" -- -D warnings --cfg docsrs
CARGO_FEATURE_PURE=1 cargo rustdoc --bin director "${documented[@]:1}" -- -D warnings

version=$(cargo pkgid wasm-bindgen | sed 's/.*@//')
CARGO_TARGET_DIR=$cache/tools/target cargo install --config profile.dev.debug=false \
    --debug --no-default-features --root "$cache/tools" wasm-bindgen-cli --version "$version" --bin wasm-bindgen &
installing=$!

# One run of the hashes does not repay optimising these.
quick=()
for crate in naga regex-automata bevy_app bevy_ecs bevy_tasks; do
    quick+=(--config "profile.dev.package.$crate.opt-level=0")
done
# The wrapper lints it as it is built. It denies warnings itself.
RUSTC_WORKSPACE_WRAPPER=$(command -v clippy-driver) cargo build "${quick[@]}" -p bevy_director_determinism
recorded=tests/determinism/hashes.txt
"$CARGO_TARGET_DIR/debug/hashes" | diff "$recorded" -
cargo build "${quick[@]}" -p bevy_director_determinism --lib --target $web
wait $installing
"$cache/tools/bin/wasm-bindgen" --target nodejs --out-dir "$CARGO_TARGET_DIR/node" "$CARGO_TARGET_DIR/$web/debug/bevy_director_determinism.wasm"
node -e 'process.stdout.write(require(process.argv[1]).hashes())' "$CARGO_TARGET_DIR/node/bevy_director_determinism.js" | diff "$recorded" -
