//! Inspector rows for a clip of any kind, built from its data's reflection.

use std::{any::TypeId, sync::Arc};

use bevy::{
    prelude::*,
    reflect::{
        ReflectMut, ReflectRef, TypeInfo, TypeRegistry,
        enums::{DynamicEnum, DynamicVariant, Enum, EnumInfo, VariantInfo},
        structs::DynamicStruct,
        tuple::DynamicTuple,
    },
};

use super::{
    ease_rows::ease_rows,
    rows::{Cell, Outcome, Row, angles_of, turned},
    target_rows::target_rows,
};
use crate::{
    dialogue::Line,
    editor::{
        authoring::{
            Edit, GONE, Gesture, Refusal, frame_from,
            tracks::{ONLY_IN_FILE, changed_fields, clip_at},
        },
        panels::shared::{Editor, catalog::List, names::title, popup::Attempt, units::Unit},
        viewfinder::ViewfinderSession,
    },
    playback::names::find_named,
    sequence::{Clip, Payload, SequenceAsset, TargetRef},
    timeline::kind::{Kind, Picker, TrackKind},
};

/// Items of one list that get rows. A longer one was not made by hand.
const LISTED_ITEMS: usize = 40;

/// Deeper than this, a type must be holding itself.
const MAX_DEPTH: usize = 16;

/// The clip must be in the sequence, and of that `kind`.
pub fn rows(editor: &Editor, kind: &Kind, track: usize, clip: usize) -> Vec<Row> {
    rows_except(editor, kind, [track, clip], &[])
}

/// As [`rows`], without the fields that have those names.
pub fn rows_except(
    editor: &Editor,
    kind: &Kind,
    [track, clip]: [usize; 2],
    left_out: &'static [&'static str],
) -> Vec<Row> {
    let owner = &editor.sequence().tracks[track];
    let payload = &owner.clips[clip].data;
    let mut walk = Walk {
        kind: Arc::new(kind.clone()),
        place: (track, clip),
        target: owner.entity_name().unwrap_or_default().into(),
        seconds: Unit::seconds(editor.sequence()),
        metres: Unit::new(" m", editor.config.position_step),
        path: Vec::new(),
        field: String::new(),
        left_out,
        rows: Vec::new(),
    };
    walk.rows.extend(kind.fault_of(payload).map(|(_, cause)| Row::Problem(cause)));
    if let Some(data) = (kind.decode)(payload) {
        walk.value(kind.name, &*data);
    }
    walk.rows
}

/// The edit that gives a clip `data`. A line whose new words need longer than it has gets that time.
fn with_time_to_say(sequence: &SequenceAsset, track: usize, clip: usize, data: Payload) -> Edit {
    let lack = || {
        let old =
            clip_at(sequence, track, clip).filter(|_| sequence.tracks[track].kind == Line::NAME)?;
        let [before, now] = [old.data::<Line>()?, Clip { data: data.clone(), ..default() }.data()?];
        let [had, needs] = [before, now].map(|it| Line::spoken_secs(&it.text, None));
        Some(frame_from(sequence, needs - old.duration)).filter(|secs| needs > had && *secs > 0.0)
    };
    let (longer, edit) = (
        lack().map(|secs| Edit::Lengthen { track, clip, secs }),
        Edit::SetClipData { track, clip, data },
    );
    longer.map_or(edit.clone(), |longer| Edit::All(vec![edit, longer]))
}

/// The part of `value` at `index`: a field, or an item of a list.
fn part_mut(value: &mut dyn PartialReflect, index: usize) -> Option<&mut dyn PartialReflect> {
    match value.reflect_mut() {
        ReflectMut::Struct(fields) => fields.field_at_mut(index),
        ReflectMut::TupleStruct(fields) => fields.field_mut(index),
        ReflectMut::Tuple(fields) => fields.field_mut(index),
        ReflectMut::Enum(fields) => fields.field_at_mut(index),
        ReflectMut::List(items) => items.get_mut(index),
        ReflectMut::Array(items) => items.get_mut(index),
        _ => None,
    }
}

/// A plain value of the type `id`, for a new variant or list item.
fn default_of(types: &TypeRegistry, id: TypeId, depth: usize) -> Option<Box<dyn PartialReflect>> {
    let registration = types.get(id).filter(|_| depth < MAX_DEPTH)?;
    if let Some(default) = registration.data::<ReflectDefault>() {
        return Some(default.default().into_partial_reflect());
    }
    Some(match registration.type_info() {
        TypeInfo::Struct(info) => Box::new(default_fields(types, info.iter(), depth)?),
        TypeInfo::Enum(info) => Box::new(default_variant(types, info.variant_at(0)?, depth)?),
        TypeInfo::List(_) => Box::new(bevy::reflect::list::DynamicList::default()),
        _ => return None,
    })
}

fn default_fields<'a>(
    types: &TypeRegistry,
    fields: impl Iterator<Item = &'a bevy::reflect::NamedField>,
    depth: usize,
) -> Option<DynamicStruct> {
    fields
        .map(|field| Some((field.name(), default_of(types, field.type_id(), depth + 1)?)))
        .collect()
}

fn default_variant(
    types: &TypeRegistry,
    variant: &VariantInfo,
    depth: usize,
) -> Option<DynamicEnum> {
    let fields = match variant {
        VariantInfo::Unit(_) => DynamicVariant::Unit,
        VariantInfo::Struct(info) => default_fields(types, info.iter(), depth)?.into(),
        VariantInfo::Tuple(info) => info
            .iter()
            .map(|field| default_of(types, field.type_id(), depth + 1))
            .collect::<Option<DynamicTuple>>()?
            .into(),
    };
    Some(DynamicEnum::new(variant.name(), fields))
}

struct Walk {
    kind: Arc<Kind>,
    /// The track, and the clip's place in it.
    place: (usize, usize),
    /// The name of the track's target.
    target: String,
    seconds: Unit,
    metres: Unit,
    /// The way from the clip's data to the value at hand.
    path: Vec<usize>,
    /// The name of the last field on that way.
    field: String,
    left_out: &'static [&'static str],
    rows: Vec<Row>,
}

impl Walk {
    /// The edit that makes `change` to the value at hand.
    fn edit<V, F>(
        &self,
        change: F,
    ) -> impl Fn(&SequenceAsset, V) -> Outcome + Send + Sync + use<V, F>
    where
        F: Fn(&mut dyn PartialReflect, V) -> Result<(), Refusal> + Send + Sync,
    {
        let (kind, (track, clip), path) = (self.kind.clone(), self.place, self.path.clone());
        move |sequence, input| {
            let old = clip_at(sequence, track, clip).ok_or(GONE)?;
            let data = changed_fields(&old.data, &kind, |data| {
                let value = path.iter().try_fold(data, |value, &index| part_mut(value, index));
                change(value.ok_or(ONLY_IN_FILE)?, input)
            })?;
            Ok(with_time_to_say(sequence, track, clip, data))
        }
    }

    fn set<T: Reflect, V: 'static>(
        &self,
        write: impl Fn(&mut T, V) + Send + Sync + 'static,
    ) -> Box<dyn Fn(&SequenceAsset, V) -> Outcome + Send + Sync> {
        Box::new(self.edit(move |value, input| {
            value.try_downcast_mut().map(|value| write(value, input)).ok_or(ONLY_IN_FILE)
        }))
    }

    /// A cell for each of `parts`, which `join` turns back into the value.
    fn numbers<T: Reflect, const N: usize>(
        &self,
        parts: [f32; N],
        unit: Unit,
        join: fn([f32; N]) -> T,
    ) -> Vec<Cell> {
        Cell::numbers(parts, unit, self.set(move |value: &mut T, parts| *value = join(parts)))
    }

    /// The cells of a value that needs no rows of its own.
    fn cells(&self, label: &str, value: &dyn PartialReflect) -> Option<Vec<Cell>> {
        let is_time = matches!(label, "Time" | "Hold" | "Offset" | "Duration" | "Secs");
        let plain = Unit::new("", 0.05);
        macro_rules! by_type {
            ($($type:ty: |$value:ident| $cells:expr,)*) => {$(
                if let Some($value) = value.try_downcast_ref::<$type>() {
                    return Some($cells);
                }
            )*};
        }
        macro_rules! whole_numbers {
            ($($type:ty),*) => {
                by_type!($($type: |n| self.numbers([*n as f32], Unit::new("", 1.0), |[n]| n.round() as $type),)*)
            };
        }
        by_type! {
            f32: |n| self.numbers([*n], if is_time { self.seconds } else { plain }, |[n]| n),
            f64: |n| self.numbers([*n as f32], plain, |[n]| f64::from(n)),
            bool: |on| vec![Cell::toggle(*on, self.set(|value, on: bool| *value = on))],
            String: |text| vec![Cell::text(text, self.set(|value, text: String| *value = text))],
            Vec2: |v| self.numbers(v.to_array(), plain, Vec2::from),
            Vec3: |v| self.numbers(v.to_array(), plain, Vec3::from),
            Vec4: |v| self.numbers(v.to_array(), plain, Vec4::from),
            Quat: |q| self.numbers(angles_of(*q), Unit::new("°", 1.0), turned),
            Color: |c| Cell::color(*c, 100.0, self.set(|value, color: Color| *value = color)),
        }
        whole_numbers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
        None
    }

    /// The list that the kind wants the field at hand picked from.
    fn picker(&self, text: &str) -> Option<Cell> {
        let ((track, _), set) = (self.place, self.set(|value, text: String| *value = text));
        let list = match (self.kind.picker)(&self.field)? {
            Picker::Entity => List::Entities,
            Picker::File(endings) => List::Files(endings),
            Picker::Field => List::Fields { track },
            Picker::Marker => List::Markers,
            Picker::Prefab => List::Prefabs,
            Picker::Mood => List::Moods { track },
            Picker::MorphTarget => List::MorphTargets { track },
            Picker::Animation => {
                let attempt: Attempt = Arc::new(move |world, anim| {
                    set(&world.resource::<ViewfinderSession>().sequence, anim.into())
                });
                let (value, actor) = (text.into(), self.target.clone());
                return Some(Cell::Animation { value, actor, has_blank: true, attempt });
            }
        };
        Some(Cell::name(Some(text), list, set))
    }

    fn part(&mut self, index: usize, label: &str, value: &dyn PartialReflect) {
        self.path.push(index);
        self.value(label, value);
        self.path.pop();
    }

    fn value(&mut self, label: &str, value: &dyn PartialReflect) {
        if let Some(&ease) = value.try_downcast_ref::<EaseFunction>() {
            let set = Arc::new(self.set(|value, ease: EaseFunction| *value = ease));
            return self
                .rows
                .extend(ease_rows(label, ease, move |sequence, ease| set(sequence, ease)));
        }
        if let Some(target) = value.try_downcast_ref::<TargetRef>() {
            let set = self.set(|value, target: TargetRef| *value = target);
            return self.rows.extend(target_rows(label, target, self.metres, set));
        }
        if let Some(text) = value.try_downcast_ref::<String>()
            && let Some(cell) = self.picker(text)
        {
            return self.rows.push(Row::Wide(label.to_owned().into(), cell));
        }
        if let Some(mut cells) = self.cells(label, value) {
            let hint = match value {
                _ if value.represents::<Color>() => " (r, g, b, a)",
                _ if value.represents::<Quat>() => " (yaw, pitch, roll)",
                _ => "",
            };
            let label = format!("{label}{hint}").into();
            return self.rows.push(if value.represents::<String>() {
                Row::Wide(label, cells.remove(0))
            } else {
                Row::Cells(label, cells)
            });
        }
        let numbered = |walk: &mut Self, parts: &mut dyn Iterator<Item = &dyn PartialReflect>| {
            parts.enumerate().for_each(|(index, part)| {
                walk.part(index, &format!("{label} {}", index + 1), part)
            });
        };
        match value.reflect_ref() {
            ReflectRef::Struct(fields) => {
                let left_out = self.left_out;
                for (index, (name, field)) in
                    fields.iter_fields().enumerate().filter(|(_, it)| !left_out.contains(&it.0))
                {
                    self.field = name.into();
                    self.part(index, &title(name), field);
                }
            }
            ReflectRef::TupleStruct(fields) => numbered(self, &mut fields.iter_fields()),
            ReflectRef::Tuple(fields) => numbered(self, &mut fields.iter_fields()),
            ReflectRef::Array(items) => numbered(self, &mut items.iter()),
            ReflectRef::Enum(variant) => {
                self.variant_row(label, value, variant.variant_index());
                for (index, field) in variant.iter_fields().enumerate() {
                    let name = match variant.variant_name() {
                        "Some" if field.value().represents::<TargetRef>() => {
                            &format!("{label} what")
                        }
                        "Some" => label,
                        name => name,
                    };
                    field.name().into_iter().for_each(|name| self.field = name.into());
                    self.part(index, &title(field.name().unwrap_or(name)), field.value());
                }
            }
            ReflectRef::List(items) => self.list(label, &items.iter().collect::<Vec<_>>()),
            _ => self.rows.push(Row::Note(format!("{label} can only be changed in the file."))),
        }
    }

    fn variant_row(&mut self, label: &str, value: &dyn PartialReflect, current: usize) {
        let Some(TypeInfo::Enum(info)) = value.get_represented_type_info() else { return };
        let types = self.kind.types.clone();
        let switch = self.edit(move |value, index: usize| {
            if index == current {
                return Ok(());
            }
            let variant = info.variant_at(index).and_then(|it| default_variant(&types, it, 0));
            value.try_apply(&variant.ok_or(ONLY_IN_FILE)?).map_err(|_| ONLY_IN_FILE)
        });
        let cell = match info.variant_names() {
            ["None", "Some"] if current == 0 => self.tick(label, info),
            ["None", "Some"] => Cell::toggle(true, move |sequence, on| switch(sequence, on.into())),
            names => Cell::Choice {
                options: names.iter().map(ToString::to_string).collect(),
                current,
                set: Arc::new(switch),
            },
        };
        self.rows.push(Row::one(label.to_owned(), cell));
    }

    /// The box of an optional field that is not set. Ticking it changes nothing yet, if the kind knows what the field amounts to.
    fn tick(&self, label: &str, info: &'static EnumInfo) -> Cell {
        let (kind, (track, clip), field, target) =
            (self.kind.clone(), self.place, self.field.clone(), self.target.clone());
        let (types, step) = (kind.types.clone(), format!("Set {}", label.to_lowercase()));
        let set = Arc::new(self.edit(move |value, present: Option<Box<dyn PartialReflect>>| {
            let mut some = info
                .variant_at(1)
                .and_then(|it| default_variant(&types, it, 0))
                .ok_or(ONLY_IN_FILE)?;
            let inner = some.field_at_mut(0).ok_or(ONLY_IN_FILE)?;
            // A speed or a limit of 0 would switch the clip off.
            _ = inner.try_downcast_mut::<f32>().map(|it| *it = 1.0);
            _ = present.map(|present| inner.try_apply(&*present));
            value.try_apply(&some).map_err(|_| ONLY_IN_FILE)
        }));
        Cell::Tick(Arc::new(move |editor| {
            let (kind, field, target, set, step) =
                (kind.clone(), field.clone(), target.clone(), set.clone(), step.clone());
            let read = move |world: &mut World| {
                let entity = find_named(world, &target);
                let data =
                    &clip_at(&world.resource::<ViewfinderSession>().sequence, track, clip)?.data;
                (kind.present_value)(data, &field, world, entity)
            };
            editor.with_world(read, move |editor, present| {
                _ = editor.apply_as(&step, Gesture::Single, set(editor.sequence(), present))
            });
        }))
    }

    fn list(&mut self, label: &str, items: &[&dyn PartialReflect]) {
        let noun = label.strip_suffix('s').unwrap_or(label);
        for (index, item) in items.iter().enumerate().take(LISTED_ITEMS) {
            let name = format!("{noun} {}", index + 1);
            let remove = self.edit(move |list, ()| {
                let list = list.reflect_mut().as_list().map_err(|_| ONLY_IN_FILE)?;
                (index < list.len()).then(|| _ = list.remove(index)).ok_or(ONLY_IN_FILE)
            });
            self.rows.push(Row::Section(
                name.clone().into(),
                Cell::Button { label: "Remove", run: Arc::new(remove) },
            ));
            self.part(index, &name, *item);
        }
        let unlisted = items.len().saturating_sub(LISTED_ITEMS);
        self.rows.extend(
            (unlisted > 0).then(|| Row::Note(format!("{unlisted} more are not listed here."))),
        );
        let types = self.kind.types.clone();
        let add = self.edit(move |list, ()| {
            let list = list.reflect_mut().as_list().map_err(|_| ONLY_IN_FILE)?;
            let item_type = list.get_represented_list_info().ok_or(ONLY_IN_FILE)?.item_ty().id();
            let mut item = list
                .iter()
                .last()
                .map(PartialReflect::to_dynamic)
                .or_else(|| default_of(&types, item_type, 0))
                .ok_or(ONLY_IN_FILE)?;
            // A new key comes a second after the last.
            if let ReflectMut::Struct(key) = item.reflect_mut()
                && let Some(time) =
                    key.field_mut("time").and_then(|time| time.try_downcast_mut::<f32>())
            {
                *time += f32::from(!list.is_empty());
            }
            list.push(item);
            Ok(())
        });
        let name = format!("{noun} {}", items.len() + 1);
        self.rows
            .push(Row::ListEnd(name.into(), Cell::Button { label: "Add", run: Arc::new(add) }));
    }
}
