//! Laying a sequence out as text that is pleasant to read and to diff.

use ron::ser::PrettyConfig;

use super::{SequenceError, outline::Item};
use crate::sequence::SequenceAsset;

const INDENT: &str = "    ";

/// The sequence as `.dir.ron` text: one key to a line, with defaults left out.
///
/// The same sequence always gives the same text.
///
/// # Errors
///
/// [`SequenceError::Serialize`], if ron cannot write a value.
pub fn to_ron_string(sequence: &SequenceAsset) -> Result<String, SequenceError> {
    // ron can only break lines by depth, so it writes one line and the layout is ours.
    let one_line = PrettyConfig::new().struct_names(true).depth_limit(0);
    let flat = ron::ser::to_string_pretty(sequence, one_line)?;
    let mut text = String::with_capacity(flat.len() * 3 / 2);
    lay_out(&Item::parse(&flat), 0, &mut text);
    text.push('\n');
    Ok(text)
}

fn holds_list(item: &Item) -> bool {
    (item.bracket == Some('[') && !item.children.is_empty()) || item.children.iter().any(holds_list)
}

fn gets_a_line_per_child(item: &Item) -> bool {
    match item.children.len() {
        0 => false,
        _ if item.bracket == Some('[') => true,
        // A wrapper such as `Some(…)` hugs what it holds.
        1 => false,
        _ => matches!(item.head, "SequenceAsset" | "Shot") || holds_list(item),
    }
}

fn lay_out(item: &Item, depth: usize, text: &mut String) {
    if let Some(field) = item.field {
        text.extend([field, ": "]);
    }
    let is_vector =
        item.bracket.is_some() && matches!(item.head, "Vec2" | "Vec3" | "Vec4" | "Quat");
    if !is_vector {
        text.push_str(item.head);
    }
    let Some(open) = item.bracket else {
        return;
    };
    text.push(open);
    let new_line = |text: &mut String, depth| {
        text.push('\n');
        text.extend(std::iter::repeat_n(INDENT, depth));
    };
    if gets_a_line_per_child(item) {
        for child in &item.children {
            new_line(text, depth + 1);
            lay_out(child, depth + 1, text);
            text.push(',');
        }
        new_line(text, depth);
    } else {
        for (index, child) in item.children.iter().enumerate() {
            if index > 0 {
                text.push_str(", ");
            }
            lay_out(child, depth, text);
        }
    }
    text.push(match open {
        '[' => ']',
        '{' => '}',
        _ => ')',
    });
}
