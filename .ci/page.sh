# Exports pages and scenes, and tries them in a browser, in Khronos's validator and in OpenTimelineIO.
# It needs an X display, and the files that the rendered tests leave.
set -euo pipefail
work=${EXPORTS:-$(mktemp -d)}
trap 'kill $(jobs -p) 2>/dev/null || true; [ -n "${EXPORTS:-}" ] || rm -rf "$work"' EXIT
export BEVY_ASSET_ROOT=$work XDG_RUNTIME_DIR=$work NO_COLOR=1
examples=$CARGO_TARGET_DIR/debug/examples
cp -r assets "$CARGO_TARGET_DIR"/tmp/{rigged,sky}* "$work"
cp web/test/markup.dir.ron "$work/assets/sequences"

# The game's own camera, in a real play up to the choice.
CAMERA_LOG=$work/camera.log "$examples/dialogue" >/dev/null 2>&1 &
# A small window of the same shape is drawn more quickly.
timeout 120 xdotool search --sync --onlyvisible --name bevy_director windowsize 320 180
timeout 300 bash -c 'until grep -qs "^\[1[89]\." "$0"; do sleep 1; done' "$work/camera.log"
kill %1

for name in watch intro markup; do
    "$examples/export" "sequences/$name.dir.ron" "$work/$name.html"
done
"$examples/export" sequences/watch.dir.ron "$work/watch.glb" --fps 5
"$examples/export" sequences/watch.dir.ron "$work/watch.otio" --route stay --fps 24
"$examples/export" sequences/watch.dir.ron "$work/native" --size 640x360 --fps 1 --frames 0..19

"${PYTHON:-python3}" .ci/read_otio.py "$work/watch.otio"
cd web && EXPORTS=$work npm test
