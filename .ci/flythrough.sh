# Renders the flythrough example and checks its picture.
set -euo pipefail
source .ci/screen.sh

in_take() { has_bars && is_lit && ! has_hud; }
has_title() { above "$(share 500x60+390+330 'r > 0.85 && g > 0.85 && b > 0.85')" 0.08; }
shows_title() { has_title && in_take; }
is_home() { has_hud && is_lit && ! has_bars && ! has_title; }

launch flythrough
expect "a lit scene between black bars, with no HUD" in_take
# Shaders were still compiling as the first take began.
xdotool key r
expect "the title" or_replay shows_title
shrink_and_grow
expect "the take again, after a window of one pixel" or_replay in_take
xdotool key space
expect "the whole window and the HUD again" is_home
finish
