//! A macroquad game that draws its own scene, and borrows only the dialogue box.

use std::error::Error;

use dialog_core::Game;
use dialog_vn::{DialogBox, Playthrough};
use macroquad::prelude::*;

/// Each person's node in the script, place along the road, and colour.
const PEOPLE: [(&str, f32, Color); 2] = [("Miller", 0.25, ORANGE), ("Ferryman", 0.75, SKYBLUE)];

#[macroquad::main("Walk with the arrows, talk with Space")]
async fn main() {
    if let Err(error) = play().await {
        eprintln!("{error}");
    }
}

async fn play() -> Result<(), Box<dyn Error>> {
    let game = Game::open(concat!(env!("CARGO_MANIFEST_DIR"), "/road.twee"))?;
    let mut dialog = DialogBox::new(Playthrough::new(game))?;
    let mut walker: f32 = 0.5;
    loop {
        let near = PEOPLE.iter().find(|(_, place, _)| (place - walker).abs() < 0.1);
        if !dialog.is_open() {
            let step = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
            walker = (walker + step * 0.3 * get_frame_time()).clamp(0.0, 1.0);
            if let Some((node, ..)) = near.filter(|_| is_key_pressed(KeyCode::Space)) {
                dialog.open(node)?;
            }
        }
        draw_road(walker);
        dialog.frame()?;
        next_frame().await;
    }
}

fn draw_road(walker: f32) {
    let (width, ground) = (screen_width(), screen_height() * 0.4);
    clear_background(Color::from_hex(0x2f4b6e));
    draw_rectangle(0.0, ground, width, screen_height(), Color::from_hex(0x3f6b4f));
    for (_, place, color) in PEOPLE.into_iter().chain([("", walker, WHITE)]) {
        draw_rectangle(place * width - 16.0, ground - 50.0, 32.0, 60.0, color);
        draw_circle(place * width, ground - 70.0, 16.0, color);
    }
}
