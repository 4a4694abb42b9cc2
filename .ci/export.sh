# Exports the intro small, and checks its frame count, its first cut and its sound.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BEVY_ASSET_ROOT=$PWD XDG_RUNTIME_DIR=$work NO_COLOR=1
export_intro() { "$CARGO_TARGET_DIR/debug/examples/export" sequences/intro.dir.ron "$@"; }
expect() { [ "$2" = "$3" ] && echo "saw: $1" || { echo "FAILED: $1 is '$2', not '$3'" >&2; exit 1; }; }
probe() { ffprobe -v error -count_frames -select_streams "$2" -show_entries "stream=$3" -of csv=p=0 "$1"; }

export_intro "$work/intro.mp4" --size 256x144 --fps 5
expect "the video" "$(probe "$work/intro.mp4" v codec_name,width,height,nb_read_frames)" h264,256,144,100
expect "the sound" "$(probe "$work/intro.mp4" a codec_name,channels,duration | cut -d. -f1)" aac,2,20

# Of the frames round the cut at 6 s, the one that differs most from the frame before it.
cut=$(cd "$work" && ffprobe -v error -f lavfi 'movie=intro.mp4,select=gte(scene\,0)' -show_entries frame_tags=lavfi.scene_score -of csv=p=0 |
    grep . | awk -F, 'NR > 20 && NR < 40 && $1 > most { most = $1; frame = NR - 1 } END { print frame }')
expect "the first cut's frame" "$cut" 30
loudness=$(cd "$work" && ffprobe -v error -f lavfi 'amovie=intro.mp4,astats=metadata=1' -show_entries frame_tags=lavfi.astats.Overall.RMS_level -of csv=p=0 | grep . | tail -n 1)
expect "audible music, at $loudness dB" "$(awk -v level="$loudness" 'BEGIN { print (level + 0 > -40 && level + 0 < -3) }')" 1

export_intro "$work/part.webm" --size 255x143 --fps 10 --frames 55..65
expect "a range as WebM" "$(probe "$work/part.webm" v codec_name,width,height,nb_read_frames),$(probe "$work/part.webm" a codec_name)" vp9,255,143,10,opus

# The second branch leaves out 4 s of the scene's 35, and its French lines hold it for longer.
frames_of_watch() {
    "$CARGO_TARGET_DIR/debug/examples/export" sequences/watch.dir.ron "$work/watch.mp4" --size 128x72 --fps 2 "$@" >&2
    probe "$work/watch.mp4" v nb_read_frames
    rm "$work/watch.mp4"
}
french=$(frames_of_watch --route stay --language fr)
expect "a route in French, of $french frames" "$((french > 62 && french < 70))" 1

refusal=$(PATH=$work export_intro "$work/none.mp4" 2>&1) && refusal="no refusal"
expect "how to get ffmpeg" "$(grep -c 'apt install ffmpeg' <<<"$refusal")" 1
expect "no leftovers" "$(ls -A "$work" | xargs)" "intro.mp4 part.webm"
