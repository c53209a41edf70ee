//! Rasterises SVG: scenes as JPEG, and the cast as layers of PNG.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use mozjpeg::{ColorSpace, Compress};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use crate::Asset;

const JPEG_QUALITY: f32 = 86.0;

/// Renders a picture that fills the stage.
pub fn scene(source: &Path, name: &Path) -> Result<Vec<Asset>> {
    let pixmap = rasterise(source, None)?;
    let mut settings = Compress::new(ColorSpace::JCS_EXT_RGBA);
    settings.set_size(pixmap.width() as usize, pixmap.height() as usize);
    settings.set_quality(JPEG_QUALITY);
    // One scan is a little larger than several, and much quicker for the game to decode.
    settings.set_optimize_scans(false);
    let mut encoder = settings.start_compress(Vec::new())?;
    encoder.write_scanlines(pixmap.data())?;
    let bytes = encoder.finish()?;
    Ok(vec![Asset { path: Path::new("images").join(name).with_extension("jpg"), bytes }])
}

/// Renders each top-level group alone on the whole canvas. The group `face-happy` becomes `face/happy.png`.
pub fn layers(source: &Path, name: &Path) -> Result<Vec<Asset>> {
    let tree = parse(source, None)?;
    let layer = |id: &str| {
        let alone = format!("svg > g {{ display: none }} svg > g#{id} {{ display: inline }}");
        let path = Path::new("images").join(name).join(id.replace('-', "/")).with_extension("png");
        Ok(Asset { path, bytes: encode_png(&rasterise(source, Some(alone))?)? })
    };
    tree.root().children().iter().map(|group| layer(group.id())).collect()
}

fn parse(source: &Path, style_sheet: Option<String>) -> Result<Tree> {
    let resources_dir = source.parent().map(Path::to_path_buf);
    let options = Options { resources_dir, style_sheet, ..Options::default() };
    Ok(Tree::from_data(&fs::read(source)?, &options, &Resolvers::default())?)
}

fn rasterise(source: &Path, style_sheet: Option<String>) -> Result<Pixmap> {
    let tree = parse(source, style_sheet)?;
    let size = tree.size().to_int_size();
    let mut pixmap = Pixmap::new(size.width(), size.height()).context("the canvas is too large")?;
    resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
    Ok(pixmap)
}

fn encode_png(pixmap: &Pixmap) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::High);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixmap.clone().take_demultiplied())?;
    writer.finish()?;
    Ok(bytes)
}
