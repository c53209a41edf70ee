//! Writes the first inputs of a target into a folder: `seeds TARGET FOLDER`.

fn main() -> std::io::Result<()> {
    let args: Vec<_> = std::env::args().collect();
    let folder = std::path::Path::new(&args[2]);
    std::fs::create_dir_all(folder)?;
    dialog_fuzz::seeds(&args[1]).iter().enumerate().try_for_each(|(index, seed)| std::fs::write(folder.join(format!("seed-{index}")), seed))
}
