//! Every field of the format has a control. A new field fails this test until a gesture here changes it.

use std::collections::BTreeSet;

use bevy::{
    prelude::*,
    reflect::{ReflectRef, TypeInfo, TypeRegistry, enums::VariantInfo},
};
use bevy_director::{edit::EditorSelection, prelude::*, sequence::Clip, tracks::*};

use crate::support::{designer::Designer, *};
use KeyCode::*;

/// The format's own version is not the designer's to set.
const WITHOUT_CONTROL: [&str; 1] = ["SequenceAsset.version"];

fn is_ours(info: &TypeInfo) -> bool {
    info.type_path().starts_with("bevy_director::")
}

/// `Type.field`, `Type::Variant` and `Type::Variant.field`, for every type that a file can hold.
fn every_field() -> BTreeSet<String> {
    let mut types = TypeRegistry::empty();
    types.register::<(SequenceAsset, Property, Fade, Sound, Wait)>();
    types.register::<(Walk, Sit, Reach, Attach, Mark, Expression)>();
    let mut fields = BTreeSet::new();
    for info in types.iter().map(|entry| entry.type_info()).filter(|info| is_ours(info)) {
        let name = info.type_path_table().short_path();
        match info {
            TypeInfo::Struct(info) => {
                fields.extend(info.field_names().iter().map(|field| format!("{name}.{field}")))
            }
            TypeInfo::Enum(info) => {
                for variant in info.iter() {
                    fields.insert(format!("{name}::{}", variant.name()));
                    if let VariantInfo::Struct(variant) = variant {
                        fields.extend(
                            variant
                                .field_names()
                                .iter()
                                .map(|field| format!("{name}::{}.{field}", variant.name())),
                        );
                    }
                }
            }
            _ => {}
        }
    }
    fields
}

/// Notes each field that differs, and each variant that `new` has come to hold.
fn note_changes(
    old: Option<&dyn PartialReflect>,
    new: &dyn PartialReflect,
    seen: &mut BTreeSet<String>,
) {
    let (name, is_same) = (new.reflect_short_type_path(), |old: &dyn PartialReflect, new| {
        old.reflect_partial_eq(new) == Some(true)
    });
    if old.is_some_and(|old| is_same(old, new)) {
        return;
    }
    let mut field = |label: String, old: Option<&dyn PartialReflect>, new| {
        seen.extend(old.is_some_and(|old| !is_same(old, new)).then_some(label));
        note_changes(old, new, seen);
    };
    match (old.map(PartialReflect::reflect_ref), new.reflect_ref()) {
        (old, ReflectRef::Struct(new)) => {
            let old = old.and_then(|old| old.as_struct().ok());
            new.iter_fields().for_each(|(label, new)| {
                field(format!("{name}.{label}"), old.and_then(|old| old.field(label)), new)
            });
        }
        (old, ReflectRef::Enum(new)) => {
            let (old, variant) = (
                old.and_then(|old| old.as_enum().ok())
                    .filter(|old| old.variant_name() == new.variant_name()),
                format!("{name}::{}", new.variant_name()),
            );
            for (index, new) in new.iter_fields().enumerate() {
                field(
                    format!("{variant}.{}", new.name().unwrap_or_default()),
                    old.and_then(|old| old.field_at(index)),
                    new.value(),
                );
            }
            seen.insert(variant);
        }
        (old, ReflectRef::List(new)) => {
            // An item that only moved along has not been changed.
            let old = old.and_then(|old| old.as_list().ok()).filter(|old| old.len() == new.len());
            new.iter().enumerate().for_each(|(index, new)| {
                note_changes(old.and_then(|old| old.get(index)), new, seen)
            });
        }
        _ => {}
    }
}

struct Tour {
    d: Designer,
    seen: BTreeSet<String>,
}

impl Tour {
    #[track_caller]
    fn change(&mut self, gesture: impl FnOnce(&mut Designer)) {
        fn clips<K: TrackKind>(take: &SequenceAsset) -> Vec<K> {
            take.tracks
                .iter()
                .filter(|track| track.kind == K::NAME)
                .flat_map(|track| &track.clips)
                .filter_map(Clip::data)
                .collect()
        }
        let whole = |take: &SequenceAsset| -> [Box<dyn PartialReflect>; 11] {
            [
                Box::new(take.clone()),
                Box::new(clips::<Property>(take)),
                Box::new(clips::<Fade>(take)),
                Box::new(clips::<Sound>(take)),
                Box::new(clips::<Wait>(take)),
                Box::new(clips::<Walk>(take)),
                Box::new(clips::<Sit>(take)),
                Box::new(clips::<Reach>(take)),
                Box::new(clips::<Attach>(take)),
                Box::new(clips::<Mark>(take)),
                Box::new(clips::<Expression>(take)),
            ]
        };
        let before = self.d.take().clone();
        gesture(&mut self.d);
        assert!(
            *self.d.take() != before,
            "nothing changed; the status is {:?}",
            self.d.editor().status
        );
        whole(&before)
            .iter()
            .zip(whole(self.d.take()))
            .for_each(|(old, new)| note_changes(Some(&**old), &*new, &mut self.seen));
    }

    /// Works the inspector: `Label=text` types beside a label, `Label/text` under it, and `Label` clicks.
    #[track_caller]
    fn set(&mut self, script: &str) {
        for step in script.split(';').map(str::trim) {
            println!("{step}");
            self.change(|d| match (step.split_once('='), step.split_once('/')) {
                (Some((label, text)), _) => d.enter(label, text),
                (_, Some((label, text))) => {
                    let cell = d.cell_under(label, 0);
                    d.enter_at(cell, text)
                }
                _ => {
                    let cell = d.cell(step);
                    d.click_at(cell)
                }
            });
        }
    }

    /// Adds a clip of a kind that asks for things first, and selects it.
    fn start_with<K: TrackKind>(&mut self, data: K) {
        self.d.session_mut().sequence.tracks =
            vec![Track::of().on("hero").clip(0.0, 2.0, data).build()];
        self.d.step();
        self.d.world().resource_mut::<DirectorsCutState>().selection =
            EditorSelection::Clip { track: 0, clip: 0 };
        self.d.step();
    }

    fn add_clip(&mut self, kind: &str) {
        self.change(|d| {
            d.click("Track");
            d.pick(kind)
        });
        assert_eq!(self.d.take().tracks.last().unwrap().kind, kind);
        self.seen.insert("Track.kind".into());
    }
}

#[test]
fn every_field_of_the_format_has_a_control() {
    let mut d = Designer::editing(slider(8.0));
    // Tall enough for every row at once.
    d.resize(1280, 2600);
    d.step();
    let mut tour = Tour { d, seen: default() };
    tour.change(|d| d.enter("File name", "renamed"));
    tour.set("Frame rate=24; Letterbox=2.39; Aspect=2; Blend home=1; Blend home=2; Blend ease=Sine; Followed by/next.dir.ron");

    tour.d.click_in("Camera keys", 0.07);
    tour.set("Position x, y, z/1; Yaw, pitch, roll/9; Ease=Cubic; Bézier; Hold=1; Time=0.5");
    tour.d.click_in("Lens keys", 0.07);
    tour.set("Field of view=30; Ease=Cubic; Bézier; Hold=1; Time=0.5");

    tour.d.click_in("Shots", 3.0);
    tour.set("Name=One; Start=0.5; Blend in=1; Path=Uniform; Path=Curved; Roll=5; Rides on=cart; Filmed by=crane");
    tour.d.click_in("Camera keys", 1.07);
    tour.set("Position x, y, z/2");
    tour.d.click_in("Shots", 3.0);
    tour.set("Path=Straight");
    tour.d.scrub_to(0.5);
    tour.d.click_in("Shots", 3.0);
    tour.change(|d| d.drag_in("Shots", 0.54, 1.0));
    tour.set("Duration=8");
    tour.change(|d| d.drag_in("Shots", 1.54, 1.0));
    tour.set("Look=The way; Look=As the rig; Look=At a target; Point x, y, z/4; Look at=hero; Offset x, y, z/1; Offset x, y, z/2; Look at=gate; Damping=2; Lead=4");
    tour.set("Rig=Rail; Path=Near; Path=Uniform; Even speed; Point 1/2; Travel=0.3; Path=Through; Even speed; Point 1/3; Travel=0.4; Rig=Orbit; Centre=well; Radius=7; Yaw=20; Pitch=10; Rig=Held; Gimbal=3; Rig=Keys");
    tour.set("Preset=85; Focal length=50; Filmback=Full; Filmback=Super 16; Filmback=Custom; Sensor height=9; Filmback=Orthographic; Height=9; Filmback=Super 35; Filmback=None");
    tour.set("Focus=At a; Distance=3; Focus=On a; Focus on=well; Beyond it=1; F-stop=2; Blur=Bokeh; Blur=Soft");
    tour.set("Exposure=9; Vignette=0.3; Distortion=0.1; Aberration=0.01; Shutter=180; Shutter=90; Blur samples=4");
    tour.set("Brighten=1; Brighten=2; Temperature=0.1; Tint=0.1; Saturation=0.5");
    tour.set("Handheld; Sway=2; Drift=0.1; Frequency=2; Strength=0.5; Zoom wobble=1; Focus wobble=1; Seed=3");

    let timing = "Start=1; Duration=3; Fade in=0.5; Fade out=0.4";
    tour.change(|d| d.tap(KeyM));
    tour.set("Name=boom; Time=1");
    tour.change(|d| d.tap(KeyT));
    tour.set(timing);
    tour.set("Content/Hi; Size=30; Anchor=Top; Anchor=Centre; Shadow; Colour (r, g, b, a)/0.5; Plate (r, g, b, a)/0.5");
    tour.change(|d| {
        d.click("Actor");
        d.type_text("guard");
        d.tap(Enter)
    });
    tour.set(timing);
    tour.set("Target=hero; Animation=bow; Speed=2; From=1; Once; Stays; In place");
    tour.set("Part=Upper; Part=Left; Part=Right; Part=Head; Part=Whole");
    tour.add_clip("Fade");
    tour.set(timing);
    tour.set("Mute track; Color (r, g, b, a)/1");
    tour.add_clip("Wait");
    tour.set("Name/answer; Repeat");
    tour.add_clip("Sound");
    tour.d.tap(Escape);
    tour.set("Target=hero; File/bell.ogg; Role=Music; Role=Ambience; Role=Voice; Volume=0.5; Offset=1; Looping");
    tour.add_clip("Property");
    tour.set("Path/Lamp.glow; After=Restore; Time=1; Ease=Sine; Bezier; Hold=1");
    tour.set("Value=Number; Value=Vec2; Value=Vec4; Value=Rotation; Value=Degrees; Value=Color; Value=Bool");

    tour.start_with(Walk::to(Vec3::X));
    tour.set("To 1=well; Face; Stop short=1; Ease=1; Anim=limp; Anim speed; Straight; Backward; Add Via 1");
    tour.set("Arrive=Naturally; Arrive=AtCut; Arrive=OnTime");
    tour.start_with(Sit::on("stool"));
    tour.set("On=bench; Face; Face what=hearth; Pace; Starts seated; Ends seated");
    tour.start_with(Reach::to_entity("key"));
    tour.set("To=cup; Hand=Left; Hand=Right");
    tour.start_with(Attach::to("hero/left_hand"));
    tour.set("To=hat; Offset/1; Turn/9; Then=Keep; Then=PutBack; Then=Drop; Onto; Onto what=table");
    tour.start_with(Mark::default());
    tour.set("At/1; Yaw=90");
    tour.start_with(Expression::default());
    tour.set("Mood=sad; Strength=0.5");

    let all = every_field();
    let missing: Vec<_> = all.difference(&tour.seen).collect();
    assert!(all.len() > 140, "only {} fields were found", all.len());
    assert_eq!(missing, WITHOUT_CONTROL);
}
