//! The picture as pixels, drawn with the built-in typefaces.

use std::sync::Arc;

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::Source;
use resvg::usvg::{self, FontFamily, FontResolver};

use super::svg::{FONTS, Reader, document};
use super::{Window, palette};
use crate::view::Scene;

/// A crop is enlarged toward this many pixels, by a half at most.
const COMFORTABLE: f32 = 2.5e6;
/// One sheet is drawn at full size, and a larger field is shrunk to this many pixels.
const LARGEST: f32 = 16e6;
/// Below this scale hex numbers could not be read.
const LEGIBLE: f32 = 0.65;

/// The picture could not be turned into pixels.
#[derive(Debug, thiserror::Error)]
#[error("the map could not be drawn as a PNG ({0}); ask for an .svg file instead")]
pub struct Undrawn(String);

/// The built-in typefaces, and no other.
fn options() -> usvg::Options<'static> {
    let mut options = usvg::Options::default();
    let mut load = |font: &'static [u8]| {
        options.fontdb_mut().load_font_source(Source::Binary(Arc::new(font))).first().copied()
    };
    let faces = FONTS.map(|(family, font)| (FontFamily::Named(family.into()), load(font)));
    options.font_resolver = FontResolver {
        select_font: Box::new(move |font, _| {
            faces.iter().find(|(family, _)| font.families().contains(family)).unwrap_or(&faces[0]).1
        }),
        select_fallback: Box::new(|_, _, _| None),
    };
    options
}

fn scale(window: Window) -> f32 {
    let [from, to] = window.bounds();
    // The heading and the legend count too, or a long thin map would have no bound.
    let (wide, high) = (to.x - from.x, to.y - from.y);
    let area = wide.max(620.0) * (high + wide * 0.15);
    (COMFORTABLE / area).sqrt().clamp(1.0, 1.5).min((LARGEST / area).sqrt())
}

/// Whether a file is a picture that [`png`] wrote.
pub fn is_png(file: &[u8]) -> bool {
    let header = png::Decoder::new(std::io::Cursor::new(file)).read_info();
    header.is_ok_and(|header| {
        let notes = &header.info().uncompressed_latin1_text;
        notes.iter().any(|note| note.keyword == "Software" && note.text == "adjutant")
    })
}

/// A scene as a PNG file.
pub fn png(scene: &Scene<'_>, window: Window) -> Result<Vec<u8>, Undrawn> {
    let failed = |cause: &dyn std::fmt::Display| Undrawn(cause.to_string());
    let scale = scale(window);
    let svg = document(scene, window, Reader::Rasteriser { is_numbered: scale >= LEGIBLE });
    let tree = usvg::Tree::from_str(&svg, &options()).map_err(|error| failed(&error))?;
    let size = tree.size();
    // A legend of thousands of objectives must not ask for more memory than a map does.
    let scale = scale.min((1.5 * LARGEST / (size.width() * size.height())).sqrt());
    let (wide, high) = ((size.width() * scale) as u32, (size.height() * scale) as u32);
    let mut pixels = Pixmap::new(wide, high).ok_or_else(|| failed(&"it has no size"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());

    let (colours, indices) = palette::reduce(pixels.data().as_chunks().0);
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, wide, high);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(colours.concat());
    // The usual level takes a quarter of the drawing's time, for a file that is hardly smaller.
    encoder.set_deflate_compression(png::DeflateCompression::Level(5));
    encoder.set_filter(png::Filter::NoFilter);
    encoder.add_text_chunk("Software".into(), "adjutant".into()).map_err(|error| failed(&error))?;
    let mut writer = encoder.write_header().map_err(|error| failed(&error))?;
    writer.write_image_data(&indices).and(writer.finish()).map_err(|error| failed(&error))?;
    Ok(file)
}
