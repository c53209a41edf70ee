//! One texture that holds every glyph, icon and rounded corner, drawn at the size it is shown.

use std::collections::HashMap;

use dialog_core::Color;
use swash::{
    FontRef,
    scale::{Render, ScaleContext, Source, StrikeWith, image::Content},
    zeno::{Angle, Cap, Command, Join, Mask, PathData, Stroke, Style, Transform, Vector},
};

use super::{
    geometry::{Rect, ease},
    texture::{Pixels, TextureId, Upload},
};
use crate::text::Face;

/// The positions within a pixel at which a glyph can be drawn.
pub(super) const SUBPIXELS: u8 = 3;
const FIRST_SIDE: u16 = 1024;
const LARGEST_SIDE: u16 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Icon {
    Down,
    Forward,
    Close,
    Speaker,
    Check,
}

impl Icon {
    /// Strokes in a box of 24 by 24.
    fn path(self) -> &'static str {
        match self {
            Self::Down => "M6 9L12 15L18 9",
            Self::Forward => "M9 6L15 12L9 18",
            Self::Close => "M6 6L18 18M18 6L6 18",
            Self::Speaker => "M3 10L7 10L12 5L12 19L7 14L3 14ZM16 9Q18 12 16 15M19 6Q23 12 19 18",
            Self::Check => "M5 13L10 18L19 7",
        }
    }
}

/// A rounded square, in pixels, whose middle row and column stretch to any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Corners {
    pub radius: u16,
    /// How far the edge fades to either side.
    pub blur: u16,
    /// The width of an outline, or 0 for a fill.
    pub stroke: u16,
}

impl Corners {
    /// The side of the part that does not stretch.
    pub(super) fn reach(self) -> u16 {
        self.radius.max(self.stroke).max(self.blur) + self.blur
    }

    fn render(self) -> Bitmap {
        let side = self.reach() * 2 + 1;
        let middle = f32::from(self.reach());
        let radius = f32::from(self.radius.max(self.blur));
        let straight = middle + 0.5 - f32::from(self.blur) - radius;
        let coverage = |x: u16, y: u16| {
            let [x, y] = [x, y].map(|at| (f32::from(at) - middle).abs() - straight);
            let outside = x.max(0.0).hypot(y.max(0.0)) + x.max(y).min(0.0) - radius;
            if self.blur > 0 {
                return ease(0.5 - outside / f32::from(2 * self.blur));
            }
            let within = |depth: u16| (0.5 - outside - f32::from(depth)).clamp(0.0, 1.0);
            within(0) - if self.stroke > 0 { within(self.stroke) } else { 0.0 }
        };
        let mask = (0..side).flat_map(|y| (0..side).map(move |x| (coverage(x, y) * 255.0).round() as u8));
        Bitmap::of_mask(mask, [side.into(); 2], [0, 0])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Key {
    Glyph { face: usize, id: u16, size: u32, subpixel: u8 },
    Icon(Icon, u16),
    Corners(Corners),
}

/// A picture's place in the atlas.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tile {
    /// Its pixels, from the point at which it is drawn.
    pub bounds: Rect,
    pub uv: Rect,
    /// It has colours of its own, as emoji do.
    pub colored: bool,
}

struct Bitmap {
    rgba: Vec<u8>,
    size: [u32; 2],
    offset: [i32; 2],
    colored: bool,
}

impl Bitmap {
    fn of_mask(mask: impl IntoIterator<Item = u8>, size: [u32; 2], offset: [i32; 2]) -> Self {
        Self { rgba: mask.into_iter().flat_map(|alpha| [alpha; 4]).collect(), size, offset, colored: false }
    }
}

pub(super) struct Atlas {
    packer: TilePacker,
    scaler: ScaleContext,
}

struct TilePacker {
    side: u16,
    tiles: HashMap<Key, Option<Tile>>,
    /// Where the next tile goes, and the bottom of the tallest in its row.
    next: [u32; 2],
    row_bottom: u32,
    full: bool,
    uploads: Vec<Upload>,
}

impl Atlas {
    pub(super) fn new() -> Self {
        Self { packer: TilePacker::new(FIRST_SIDE), scaler: ScaleContext::new() }
    }

    /// Something did not fit, so the frame must be drawn again after [`clear`](Self::clear).
    pub(super) fn is_full(&self) -> bool {
        self.packer.full
    }

    pub(super) fn clear(&mut self, grow: bool) {
        let side = self.packer.side;
        self.packer = TilePacker::new(if grow { (side * 2).min(LARGEST_SIDE) } else { side });
    }

    pub(super) fn take_uploads(&mut self) -> Vec<Upload> {
        std::mem::take(&mut self.packer.uploads)
    }

    pub(super) fn corners(&mut self, corners: Corners) -> Option<Tile> {
        self.packer.tile(Key::Corners(corners), || Some(corners.render()))
    }

    pub(super) fn icon(&mut self, icon: Icon, side: u16) -> Option<Tile> {
        self.packer.tile(Key::Icon(icon, side), || {
            let mask = render_path(
                icon.path(),
                Stroke::new(2.2).cap(Cap::Round).join(Join::Round).into(),
                side.into(),
            );
            Some(Bitmap::of_mask(mask, [side.into(); 2], [0, 0]))
        })
    }

    pub(super) fn glyph(
        &mut self,
        (index, face): (usize, &Face),
        id: u16,
        size: f32,
        subpixel: u8,
    ) -> Option<Tile> {
        self.packer.tile(Key::Glyph { face: index, id, size: size.to_bits(), subpixel }, || {
            let font = FontRef::from_index(face.font.data.as_ref(), face.font.index as usize)?;
            let builder = self.scaler.builder_with_id(font, [face.font.data.id(), face.font.index.into()]);
            let mut scaler = builder.size(size).normalized_coords(&face.coords).build();
            let lean = |degrees| Transform::skew(Angle::from_degrees(degrees), Angle::ZERO);
            let sources =
                [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit), Source::Outline];
            let image = Render::new(&sources)
                .offset(Vector::new(f32::from(subpixel) / f32::from(SUBPIXELS), 0.0))
                .embolden(if face.embolden { size / 48.0 } else { 0.0 })
                .transform(face.skew.map(lean))
                .render(&mut scaler, id)?;
            let size = [image.placement.width, image.placement.height];
            let offset = [image.placement.left, -image.placement.top];
            if image.content == Content::Mask {
                return Some(Bitmap::of_mask(image.data, size, offset));
            }
            let mut rgba = image.data;
            premultiply(&mut rgba);
            Some(Bitmap { rgba, size, offset, colored: true })
        })
    }
}

impl TilePacker {
    fn new(side: u16) -> Self {
        let blank = Pixels { size: [side; 2], rgba: vec![0; usize::from(side).pow(2) * 4] };
        let uploads = vec![Upload::Create(TextureId::ATLAS, blank)];
        Self { side, tiles: HashMap::new(), next: [1, 1], row_bottom: 1, full: false, uploads }
    }

    fn tile(&mut self, key: Key, render: impl FnOnce() -> Option<Bitmap>) -> Option<Tile> {
        if let Some(tile) = self.tiles.get(&key) {
            return *tile;
        }
        let tile = render().and_then(|bitmap| self.place(bitmap));
        self.tiles.insert(key, tile);
        tile
    }

    /// Tiles keep a clear pixel between them, so that filtering never reads a neighbour.
    fn place(&mut self, Bitmap { rgba, size: [w, h], offset: [left, top], colored }: Bitmap) -> Option<Tile> {
        let side = u32::from(self.side);
        if w == 0 || h == 0 {
            return None;
        }
        if self.next[0] + w >= side {
            self.next = [1, self.row_bottom + 1];
        }
        let [x, y] = self.next;
        if x + w >= side || y + h >= side {
            self.full = true;
            return None;
        }
        self.next[0] += w + 1;
        self.row_bottom = self.row_bottom.max(y + h);
        self.uploads.push(Upload::Patch([x as u16, y as u16], Pixels { size: [w as u16, h as u16], rgba }));
        let [u, v, uw, vh] = [x, y, w, h].map(|pixels| pixels as f32 / side as f32);
        let bounds = Rect::new(left as f32, top as f32, w as f32, h as f32);
        Some(Tile { bounds, uv: Rect::new(u, v, uw, vh), colored })
    }
}

/// The window's icon, `side` pixels square: a speech bubble in straight RGBA.
pub(super) fn window_icon(color: Color, side: u32) -> impl Iterator<Item = u8> {
    let bubble = "M6 3L18 3Q23 3 23 8L23 13Q23 18 18 18L12 18L6 23L6 18Q1 18 1 13L1 8Q1 3 6 3Z\
                  M6 7.5L6 9.5L18 9.5L18 7.5ZM6 11.5L6 13.5L14 13.5L14 11.5Z";
    let mask = render_path(bubble, Style::default(), side);
    let [r, g, b, _] = color.0;
    mask.into_iter().flat_map(move |alpha| [r, g, b, alpha])
}

/// Draws an SVG path that is 24 units square. It goes to the rasteriser in the form that glyphs have, since a second
/// form would put a second copy of that into the web player.
fn render_path(svg: &str, style: Style<'_>, side: u32) -> Vec<u8> {
    let mut points = Vec::new();
    let mut verbs = Vec::new();
    for command in svg.commands() {
        verbs.push(command.verb());
        match command {
            Command::MoveTo(to) | Command::LineTo(to) => points.push(to),
            Command::QuadTo(control, to) => points.extend([control, to]),
            Command::CurveTo(first, second, to) => points.extend([first, second, to]),
            Command::Close => {}
        }
    }
    let scale = side as f32 / 24.0;
    let mut mask = vec![0; (side * side) as usize];
    Mask::new((&points[..], &verbs[..]))
        .style(style)
        .transform(Some(Transform::scale(scale, scale)))
        .size(side, side)
        .render_into(&mut mask, None);
    mask
}

/// Textures hold colour times alpha, which keeps dark fringes off filtered edges.
pub(super) fn premultiply(rgba: &mut [u8]) {
    for [r, g, b, a] in rgba.as_chunks_mut().0 {
        if *a < 255 {
            for channel in [r, g, b] {
                *channel = ((u16::from(*channel) * u16::from(*a) + 127) / 255) as u8;
            }
        }
    }
}
