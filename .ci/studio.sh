# Runs `director edit` in a window, saves its model and its level again meanwhile, and films what it has saved.
set -euo pipefail
source .ci/screen.sh

director=$CARGO_TARGET_DIR/debug/director
level=$work/level.glb
file=$work/assets/sequences/ci.dir.ron
picture=500x200+390+130
cp assets/models/inn.glb "$level"

"$director" edit "$file" --set "$level" --cast "Hero=$work/assets/models/hero.glb" >"$work/log" 2>&1 &
example=$!
window=$(timeout 120 xdotool search --sync --onlyvisible --name "Director's Cut" | head -n 1)
xdotool windowfocus --sync "$window"
is_warm() { above "$(share $picture 'r > 0.2 && r > 1.2 * b')" 0.4; }
expect "the lit inn" is_warm

xdotool key k ctrl+s
expect "the saved file" test -f "$file"
grep -q 'models/hero.glb' "$file" || fail "the cast is not in the file: $(cat "$file")"

has_hero() { above "$(share 670x375+317+38 'b > 0.25 && g > 1.8 * r')" 0.003; }
has_no_hero() { ! has_hero; }
expect "the hero's green tunic" has_hero
cp assets/models/guard.glb "$work/assets/models/hero.glb"
expect "the model reloaded" has_no_hero

cp assets/models/guard.glb "$level"
is_gone() { ! is_warm; }
expect "the level reloaded" is_gone
cp assets/models/inn.glb "$level"
expect "the inn again" is_warm
grep -q panicked "$work/log" && fail "it panicked"
kill "$example"

"$director" render "$file" --set "$level" --size 320x180 --frames 0..1 --out "$work/frames"
cp "$work/frames/frame_00000.png" "$work/screen.png"
above "$(share 320x180+0+0 'r > 0.2 && r > 1.2 * b')" 0.4 || fail "the rendered inn is not lit"
