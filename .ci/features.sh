# Checks the library with no feature, and with each one alone.
set -euxo pipefail
# A folder of its own, because cargo locks the one that it builds in.
export CARGO_TARGET_DIR=$CARGO_TARGET_DIR/features CARGO_INCREMENTAL=0

for feature in "" rewrite titles gizmos viewfinder editor animation audio export interchange cli; do
    cargo check --quiet --lib --no-default-features --features "$feature"
done
