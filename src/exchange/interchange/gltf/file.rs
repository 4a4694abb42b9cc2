//! A glTF file's JSON and numbers.
//!
//! The `gltf` crate parses it. Its typed accessors unwrap what a damaged file gets wrong, and it refuses
//! a file that requires extensions which a camera does not need, so the numbers are read here.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use base64::Engine;
use bevy::math::{Mat4, Vec3};
use gltf::json::{
    Accessor, Index, Root, accessor::ComponentType, buffer::View, validation::Checked,
};

use super::{
    MAX_GLTF_BYTES, MAX_GLTF_KEYS,
    document::{Animation, Document},
    invalid,
};
use crate::exchange::interchange::InterchangeError;

pub(super) struct File<'a> {
    /// Without its animations.
    pub root: Root,
    pub animations: Vec<Animation>,
    /// The materials that can be seen through.
    pub glass: HashSet<usize>,
    /// The buffer views that meshopt has packed.
    packed_views: Vec<usize>,
    blob: Option<Cow<'a, [u8]>>,
    buffers: HashMap<usize, Cow<'a, [u8]>>,
    load: &'a dyn Fn(&str) -> Result<Vec<u8>, String>,
    /// Items that may still be read.
    budget: usize,
    over_budget: fn() -> InterchangeError,
}

impl<'a> File<'a> {
    pub fn parse(
        bytes: &'a [u8],
        load: &'a dyn Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Self, InterchangeError> {
        let (text, blob) = Self::split(bytes)?;
        let Document { root, animations, glass, packed_views } = Document::parse(&text)?;
        let (buffers, budget, over_budget) =
            (HashMap::new(), 32 * MAX_GLTF_KEYS, super::too_many_keys);
        Ok(Self { root, animations, glass, packed_views, blob, buffers, load, budget, over_budget })
    }

    /// Its JSON, and the binary chunk of a `.glb`.
    pub fn split(bytes: &[u8]) -> Result<(Cow<'_, [u8]>, Option<Cow<'_, [u8]>>), InterchangeError> {
        InterchangeError::check_size(bytes.len(), MAX_GLTF_BYTES)?;
        let not_gltf =
            |error: &dyn std::fmt::Display| invalid(format!("it is not glTF 2: {error}"));
        match bytes {
            // The crate subtracts the header's 12 bytes from the stated length, unchecked.
            [b'g', b'l', b'T', b'F', _, _, _, _, ..12, 0, 0, 0, ..] => {
                Err(not_gltf(&"its length is wrong"))
            }
            [b'g', b'l', b'T', b'F', ..] => gltf::Glb::from_slice(bytes)
                .map(|glb| (glb.json, glb.bin))
                .map_err(|error| not_gltf(&error)),
            _ => Ok((bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).into(), None)),
        }
    }

    /// The start of a buffer view. It is empty if that is shorter.
    pub fn first_bytes(
        &mut self,
        view: Index<View>,
        count: usize,
    ) -> Result<Vec<u8>, InterchangeError> {
        Ok(self.strided(view, 0, 1, count, |it| Some(it.to_vec()))?.unwrap_or_default().concat())
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8], InterchangeError> {
        if !self.buffers.contains_key(&index) {
            let missing = || invalid(format!("there is no buffer {index}"));
            let uri = self.root.buffers.get(index).ok_or_else(missing)?.uri.as_deref();
            let bytes = match uri.map(|uri| (uri, uri.strip_prefix("data:"))) {
                None => self
                    .blob
                    .take()
                    .ok_or_else(|| invalid(format!("buffer {index} has no data")))?,
                Some((_, Some(data))) => {
                    let decoded = base64::prelude::BASE64_STANDARD
                        .decode(data.split_once(',').unwrap_or_default().1);
                    decoded
                        .map_err(|error| invalid(format!("buffer {index} is damaged: {error}")))?
                        .into()
                }
                Some((uri, None)) => {
                    let path = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                    (self.load)(&path)
                        .map_err(|cause| invalid(format!("it needs the file {path:?}: {cause}")))?
                        .into()
                }
            };
            self.buffers.insert(index, bytes);
        }
        Ok(&self.buffers[&index])
    }

    /// Lets `items` more be read, and says what to refuse more with.
    pub fn allow(&mut self, items: usize, refusal: fn() -> InterchangeError) {
        (self.budget, self.over_budget) = (items, refusal);
    }

    /// An accessor's items, each of `width` numbers and padded to four.
    pub fn numbers(
        &mut self,
        index: Index<Accessor>,
        width: usize,
    ) -> Result<Vec<[f32; 4]>, InterchangeError> {
        self.items(index, width, |component, bytes| floats(component, bytes, true))
    }

    /// Vertices. Whole numbers among them are a share of their range only if the accessor says so.
    pub fn points(&mut self, index: Index<Accessor>) -> Result<Vec<Vec3>, InterchangeError> {
        let is_share = self.root.get(index).is_some_and(|accessor| accessor.normalized);
        self.items(index, 3, |component, bytes| {
            floats(component, bytes, is_share).map(Vec3::from_array)
        })
    }

    pub fn indices(&mut self, index: Index<Accessor>) -> Result<Vec<u32>, InterchangeError> {
        self.items(index, 1, |_, bytes| Some(whole_number(bytes)))
    }

    /// Items of four whole numbers.
    pub fn whole_numbers(
        &mut self,
        index: Index<Accessor>,
    ) -> Result<Vec<[usize; 4]>, InterchangeError> {
        self.items(index, 4, |component, bytes| {
            Some(floats(component, bytes, false)?.map(|it| it as usize))
        })
    }

    pub fn matrices(&mut self, index: Index<Accessor>) -> Result<Vec<Mat4>, InterchangeError> {
        self.items(index, 16, |component, bytes| {
            Some(Mat4::from_cols_array(&floats(component, bytes, true)?))
        })
    }

    /// What `read` makes of the bytes of each of an accessor's items, which have `width` numbers.
    fn items<T>(
        &mut self,
        index: Index<Accessor>,
        width: usize,
        read: impl Fn(ComponentType, &[u8]) -> Option<T>,
    ) -> Result<Vec<T>, InterchangeError> {
        let fault = |what: &str| invalid(format!("accessor {index} {what}"));
        let accessor = self.root.get(index).ok_or_else(|| fault("is missing"))?.clone();
        let (Checked::Valid(component), Checked::Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            return Err(fault("is of an unknown type"));
        };
        if shape.multiplicity() != width {
            return Err(fault("does not hold what it is used for"));
        }
        let (count, size) =
            (usize::try_from(accessor.count.0).unwrap_or(usize::MAX), component.0.size() * width);
        self.budget = self.budget.checked_sub(count).ok_or_else(self.over_budget)?;
        let (read, damaged) = (
            |bytes: &[u8]| read(component.0, bytes),
            || fault("runs past its buffer, or holds a number that is not finite"),
        );
        let items = match accessor.buffer_view {
            Some(view) => {
                self.strided(view, accessor.byte_offset.unwrap_or_default().0, count, size, read)?
            }
            // With no view, all that a sparse accessor does not list is 0.
            None => (0..count).map(|_| read(&[0; 64][..size])).collect(),
        };
        let mut items = items.ok_or_else(damaged)?;
        if let Some(sparse) = accessor.sparse {
            let Checked::Valid(index_type) = sparse.indices.component_type else {
                return Err(damaged());
            };
            let count = usize::try_from(sparse.count.0)
                .ok()
                .filter(|listed| *listed <= count)
                .ok_or_else(damaged)?;
            let (indices, values) = (sparse.indices, sparse.values);
            let places = self.strided(
                indices.buffer_view,
                indices.byte_offset.0,
                count,
                index_type.0.size(),
                |it| Some(whole_number(it)),
            )?;
            let values =
                self.strided(values.buffer_view, values.byte_offset.0, count, size, read)?;
            for (place, value) in
                places.ok_or_else(damaged)?.into_iter().zip(values.ok_or_else(damaged)?)
            {
                *items.get_mut(place as usize).ok_or_else(damaged)? = value;
            }
        }
        Ok(items)
    }

    /// `count` items of `size` bytes, from an offset into a view. `None` if any cannot be read.
    fn strided<T>(
        &mut self,
        index: Index<View>,
        offset: u64,
        count: usize,
        size: usize,
        read: impl Fn(&[u8]) -> Option<T>,
    ) -> Result<Option<Vec<T>>, InterchangeError> {
        if self.packed_views.contains(&index.value()) {
            return Err(invalid(
                "it is compressed with meshopt, which cannot be read here; export it without compression, or unpack it with `gltf-transform cp`",
            ));
        }
        let Some(view) = self.root.get(index).cloned() else { return Ok(None) };
        let stride = view.byte_stride.map_or(size, |stride| stride.0);
        let offset = usize::try_from(view.byte_offset.unwrap_or_default().0.saturating_add(offset))
            .unwrap_or(usize::MAX);
        let bytes = self.buffer(view.buffer.value())?.get(offset..).unwrap_or_default();
        Ok((0..count).map(|n| read(bytes.get(n.checked_mul(stride)?..)?.get(..size)?)).collect())
    }
}

fn whole_number(bytes: &[u8]) -> u32 {
    bytes.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte))
}

/// `bytes` as finite numbers, padded with zeros. With `is_share`, whole ones are taken as a share of their range.
fn floats<const N: usize>(
    component: ComponentType,
    bytes: &[u8],
    is_share: bool,
) -> Option<[f32; N]> {
    let number = |bytes: &[u8]| {
        let (whole, range) = match (component, bytes) {
            (ComponentType::F32, &[a, b, c, d]) => (f32::from_le_bytes([a, b, c, d]), 1.0),
            (ComponentType::I16, &[a, b]) => (f32::from(i16::from_le_bytes([a, b])), 32767.0),
            (ComponentType::U16, &[a, b]) => (f32::from(u16::from_le_bytes([a, b])), 65535.0),
            (ComponentType::I8, &[a]) => (f32::from(a.cast_signed()), 127.0),
            (ComponentType::U8, &[a]) => (f32::from(a), 255.0),
            _ => (f32::NAN, 1.0),
        };
        if is_share { whole / range } else { whole }
    };
    let mut numbers = bytes.chunks(component.size()).map(number);
    Some([(); N].map(|()| numbers.next().unwrap_or(0.0)))
        .filter(|all| all.iter().all(|it| it.is_finite()))
}
