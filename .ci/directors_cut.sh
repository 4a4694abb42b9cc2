# Makes a cutscene in the real editor with xdotool, saves it, and plays the saved file in the game.
set -euo pipefail
source .ci/screen.sh

file=$work/assets/sequences/ci.dir.ron
click() { xdotool mousemove "$1" "$2" click 1; }
drag() { xdotool mousemove "$1" "$2" mousedown 1 mousemove $((($1 + $3) / 2)) "$2" mousemove "$3" "$2" mouseup 1; }

amber='r > 0.85 && g > 0.55 && g < 0.8 && b < 0.4'
blue='b > 0.55 && r < 0.35'
has_shot_at() { above "$(share "8x20+$1+464" "$blue")" 0.5; }
is_empty() { ! has_shot_at 300 && above "$(share 560x280+260+70 'r > 0.15 && r > b')" 0.5; }
is_piloting() { above "$(share 150x20+720+3 "$amber")" 0.01; }
has_cursor() { ! is_piloting; }
has_field() { above "$(share "200x6+1020+$1" "$amber")" 0.1; }
has_no_field() { ! has_field "$1"; }
has_key_at() { above "$(share "8x8+$(($1 - 4))+501" "$amber")" 0.3; }
shows_subtitle() { above "$(share 400x40+440+610 'r > 0.85 && g > 0.85 && b > 0.85')" 0.02 && is_lit && ! has_hud; }
is_home() { has_hud && is_lit; }

# The timeline begins at x = 138, with 37 pixels to a second.
launch directors_cut
expect "the intro on the timeline" has_shot_at 800
click 1027 87
expect "an empty take" is_empty
xdotool key k
expect "a first shot" has_shot_at 300
click 249 440
xdotool key Tab
expect "piloting" is_piloting
xdotool keydown e
expect "a key made by flying" has_key_at 249
xdotool keyup e key Tab
expect "the cursor" has_cursor
drag 280 473 317
expect "the shot a second later" has_shot_at 335

click 212 440
click 635 411
click 1100 180
expect "a text field" has_field 166
xdotool type "Made by xdotool"
click 1200 54
expect "the name field" has_field 38
xdotool type ci
xdotool key Return
expect "the name confirmed" has_no_field 38
xdotool key ctrl+s
expect "the saved file" test -f "$file"
grep -q 'start: 1.0,' "$file" || fail "the shot was not moved: $(cat "$file")"
grep -q 'text: "Made by xdotool"' "$file" || fail "the subtitle is not in the file: $(cat "$file")"
[ "$(grep -o ' pos: ([^)]*)' "$file" | sort -u | wc -l)" = 2 ] || fail "not two different keys: $(cat "$file")"

# A GIF from the Export button, with the window taken down to a pixel meanwhile.
click 60 269
click 612 305
click 815 339
click 545 371
xdotool key Return
shrink_and_grow
expect "the exported GIF" test -f "$work/exports/ci.gif"
expect "the timeline again" has_shot_at 335

xdotool key grave
expect "the game" is_home
expect "the saved subtitle, in the game" or_replay shows_subtitle
xdotool key space
expect "the game again" is_home
finish "a gap of 1.00 s before this shot"
