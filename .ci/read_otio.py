"""Reads the dialogue scene's cut list, on its second route at 24 fps, with OpenTimelineIO's own library."""

import sys

import opentimelineio as otio

timeline: otio.schema.Timeline = otio.adapters.read_from_file(sys.argv[1])
clips: list[otio.schema.Clip] = list(timeline.video_tracks()[0])
names: list[str] = [clip.name for clip in clips]
assert names[3:] == ["The torch", "The guard agrees", "Held high", "The gate"], names
assert timeline.duration().to_frames() == 31 * 24, timeline.duration()
for clip in clips:
    assert clip.range_in_parent() == clip.source_range, clip
    assert clip.media_reference.target_url == "watch.mp4", clip
markers: dict[str, int] = {it.name: it.marked_range.start_time.to_frames() for it in timeline.tracks.markers}
assert (markers["rejoin"], markers["A wise choice, Warden."]) == (23 * 24, 488), markers
assert "On your head be it!" not in markers, markers
assert all(it.comment == it.name for it in timeline.tracks.markers)
print(f"saw: {len(clips)} shots and {len(markers)} markers")
