//! A whole visual novel: title screen, saves, history, settings and sound.

use dialog_core::Game;
use dialog_vn::Player;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = Game::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"))?;
    Ok(Player::new(game)?.run()?)
}
