//! The system's fonts, for letters that the embedded one lacks.

use std::collections::BTreeSet;

use ab_glyph::{Font, FontArc, FontRef, FontVec};

/// Takes from `wanted` the letters that the fonts it gives can draw.
pub fn find(wanted: &mut BTreeSet<char>) -> Vec<FontArc> {
    let mut found = Vec::new();
    if wanted.is_empty() {
        return found;
    }
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    let mut faces: Vec<_> = fonts.faces().collect();
    faces.sort_by_key(|face| {
        let is_slanted = face.style != fontdb::Style::Normal;
        let is_plain = face.post_script_name.contains("Sans");
        (
            is_slanted,
            face.weight.0.abs_diff(400),
            !is_plain,
            &face.post_script_name,
        )
    });
    for face in faces {
        let useful = fonts.with_face_data(face.id, |bytes, index| {
            let font = FontRef::try_from_slice_and_index(bytes, index).ok()?;
            // A font of coloured pictures has no outlines.
            let draws = |id: ab_glyph::GlyphId| id.0 != 0 && font.outline(id).is_some();
            wanted
                .extract_if(.., |&letter| draws(font.glyph_id(letter)))
                .last()?;
            FontVec::try_from_vec_and_index(bytes.to_vec(), index).ok()
        });
        found.extend(useful.flatten().map(FontArc::new));
        if wanted.is_empty() {
            break;
        }
    }
    found
}
