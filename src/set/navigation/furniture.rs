//! Telling furniture from stairs. A stool is no higher than a step, but it leads nowhere.

use rerecast::CompactHeightfield;

use super::WalkerSize;

/// In squares of the walker's height: the largest top that may be furniture.
const LARGEST: f32 = 2.0;
/// In its heights: the longest top that is too small for a stair's tread.
const SEAT: f32 = 0.45;
/// Spans up to which a patch is only a bit of the edge of a step.
const CRUMB: usize = 6;
/// How many pieces may lead up to each other, as a bench does to a table.
const MOST_STACKED: usize = 2;

/// Spans that hang together with no step between them.
struct Patch {
    spans: usize,
    /// Its least and its greatest column and row.
    min: [u16; 2],
    max: [u16; 2],
    /// The patches that a step up leads to.
    above: Vec<usize>,
}

/// For each span of `floors`, whether it is the top of something small from which no step leads up to a floor.
pub(super) fn find(floors: &CompactHeightfield, size: WalkerSize) -> Vec<bool> {
    let (patches, patch_of) = patches(floors, (size.kerb() / size.rise()) as u16);
    let cells = size.height() / size.cell();
    // Of one that reaches the edge, only a part is seen.
    let is_whole =
        |it: &Patch| it.min[0].min(it.min[1]) > 1 && it.max[0].max(it.max[1]) + 2 < floors.width;
    let length = |it: &Patch| f32::from((it.max[0] - it.min[0]).max(it.max[1] - it.min[1]));
    let mut is_furniture = vec![false; patches.len()];
    for _ in 0..MOST_STACKED {
        let judge = |(id, patch): (usize, &Patch)| {
            let mut above = patch.above.iter().filter(|&&it| it != id);
            let is_top = above.all(|&it| is_furniture[it]);
            is_whole(patch)
                && (length(patch) < SEAT * cells && patch.spans > CRUMB
                    || is_top && (patch.spans as f32) < LARGEST * cells * cells)
        };
        is_furniture = patches.iter().enumerate().map(judge).collect();
    }
    patch_of.into_iter().map(|patch| is_furniture[patch]).collect()
}

/// With each span's patch. Those within `kerb` levels of each other have no step between them.
fn patches(floors: &CompactHeightfield, kerb: u16) -> (Vec<Patch>, Vec<usize>) {
    const NONE: usize = usize::MAX;
    let (mut patches, mut patch_of) = (Vec::new(), vec![NONE; floors.spans.len()]);
    let mut open = Vec::new();
    for (x, z) in (0..floors.height).flat_map(|z| (0..floors.width).map(move |x| (x, z))) {
        for first in floors.cell_at(x, z).index_range() {
            if patch_of[first] != NONE {
                continue;
            }
            let mut patch = Patch { spans: 0, min: [x, z], max: [x, z], above: Vec::new() };
            patch_of[first] = patches.len();
            open.push((x, z, first));
            while let Some((x, z, index)) = open.pop() {
                patch.spans += 1;
                patch.min = [patch.min[0].min(x), patch.min[1].min(z)];
                patch.max = [patch.max[0].max(x), patch.max[1].max(z)];
                let span = &floors.spans[index];
                for way in 0..4 {
                    let Some(layer) = span.con(way) else { continue };
                    let (x, z, next) = floors.con_indices(x.into(), z.into(), way, layer);
                    if floors.spans[next].y > span.y + kerb {
                        patch.above.push(next);
                    } else if floors.spans[next].y + kerb >= span.y && patch_of[next] == NONE {
                        patch_of[next] = patches.len();
                        open.push((x as u16, z as u16, next));
                    }
                }
            }
            patches.push(patch);
        }
    }
    // Until all have their patches, those were spans.
    patches.iter_mut().flat_map(|it| &mut it.above).for_each(|span| *span = patch_of[*span]);
    (patches, patch_of)
}
