//! Generates one story in each engine's own format.

use std::{fmt::Write, path::Path};

use anyhow::Result;

const LINES_A_FILE: usize = 100_000;
const WORDS: [&str; 24] = [
    "harbour", "the", "lantern", "and", "slowly", "of", "morning", "a", "ferry", "waited", "under", "grey",
    "rain", "nobody", "said", "to", "window", "her", "letter", "was", "folded", "twice", "before", "supper",
];

/// What a story is like.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Nodes of 20 long lines, each with an assignment, a branch, an interpolation and a three-way menu.
    Novel,
    /// Nodes of 5 short lines with all the same, and 200 variables: four times the logic for each line.
    Quest,
}

impl Shape {
    pub const ALL: [Self; 2] = [Self::Novel, Self::Quest];

    pub fn name(self) -> &'static str {
        if self == Self::Novel { "novel" } else { "quest" }
    }

    /// Lines in a node, words in a line, and variables.
    fn measures(self) -> (usize, usize, usize) {
        if self == Self::Novel { (20, 11, 1) } else { (5, 5, 200) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Twee,
    #[cfg(feature = "peers")]
    Ink,
    #[cfg(feature = "peers")]
    Yarn,
}

/// How a format spells each thing. `#` stands for a variable's or node's number, and `…` for a text.
struct Spelling {
    extension: &'static str,
    declare: &'static str,
    /// Before and after the declarations.
    opening: [&'static str; 2],
    node: [&'static str; 2],
    say: &'static str,
    add: &'static str,
    show: &'static str,
    branch: [&'static str; 3],
    option: &'static str,
    jump: &'static str,
    end: &'static str,
}

impl Syntax {
    fn spelling(self) -> Spelling {
        match self {
            Self::Twee => Spelling {
                extension: "twee",
                declare: "<<set $v# to 0>>",
                opening: [":: StoryInit", ":: Start\n<<goto \"n0\">>"],
                node: [":: n#", ""],
                say: "@… ",
                add: "<<set $v# += 1>>",
                show: "$v#",
                branch: ["<<if $v# % 2 is 0>>", "<<else>>", "<</if>>"],
                option: "-> …",
                jump: "    <<goto \"n#\">>",
                end: "    <<end>>",
            },
            #[cfg(feature = "peers")]
            Self::Ink => Spelling {
                extension: "ink",
                declare: "VAR v# = 0",
                opening: ["", "-> n0"],
                node: ["=== n# ===", ""],
                say: "…: ",
                add: "~ v# = v# + 1",
                show: "{v#}",
                branch: ["{ v# % 2 == 0:", "- else:", "}"],
                option: "+ […]",
                jump: "    -> n#",
                end: "    -> END",
            },
            #[cfg(feature = "peers")]
            Self::Yarn => Spelling {
                extension: "yarn",
                declare: "<<declare $v# = 0>>",
                opening: ["title: Start\n---", "<<jump n0>>\n==="],
                node: ["title: n#\n---", "==="],
                say: "…: ",
                add: "<<set $v# to $v# + 1>>",
                show: "{$v#}",
                branch: ["<<if $v# % 2 == 0>>", "<<else>>", "<<endif>>"],
                option: "-> …",
                jump: "    <<jump n#>>",
                end: "    <<stop>>",
            },
        }
    }
}

/// The name and text of each file of a story in which one play shows `lines` lines. The first file starts it.
pub fn files(syntax: Syntax, shape: Shape, lines: usize) -> Vec<(String, String)> {
    let (spelling, (node_lines, words, variables)) = (syntax.spelling(), shape.measures());
    let numbered = |pattern: &str, number: usize| pattern.replace('#', &number.to_string());
    let mut random = fastrand::Rng::with_seed(7);
    let mut sentence = |words: usize| {
        let words: Vec<_> =
            (0..random.usize(words - 2..=words + 2)).map(|_| WORDS[random.usize(..WORDS.len())]).collect();
        format!("So {} {}", words.join(" "), random.u32(..10_000))
    };
    let declarations: Vec<_> = (0..variables).map(|variable| numbered(spelling.declare, variable)).collect();
    let mut files =
        vec![format!("{}\n{}\n{}\n", spelling.opening[0], declarations.join("\n"), spelling.opening[1])];
    let nodes = lines / node_lines;
    for node in 0..nodes {
        let (variable, mut text) = (node % variables, String::new());
        let mut put = |line: &str| _ = writeln!(text, "{line}");
        let say = |line: usize| spelling.say.replace('…', ["Ann", "Bo"][line % 2]);
        put(&numbered(spelling.node[0], node));
        put(&numbered(spelling.add, variable));
        for line in 0..node_lines - 2 {
            put(&format!("{}{}.", if line % 3 == 2 { String::new() } else { say(line) }, sentence(words)));
        }
        put(&numbered(spelling.branch[0], variable));
        for closer in &spelling.branch[1..] {
            put(&format!("{}{}.\n{closer}", say(0), sentence(words)));
        }
        put(&format!("{}{} with {} left.", say(1), sentence(words), numbered(spelling.show, variable)));
        for _ in 0..3 {
            put(&spelling.option.replace('…', &sentence(3)));
            put(&if node + 1 < nodes { numbered(spelling.jump, node + 1) } else { spelling.end.into() });
        }
        put(spelling.node[1]);
        match files.get_mut(node * node_lines / LINES_A_FILE) {
            Some(file) => file.push_str(&text),
            None => files.push(text),
        }
    }
    files
        .into_iter()
        .enumerate()
        .map(|(index, text)| (format!("part{index:02}.{}", spelling.extension), text))
        .collect()
}

/// Writes those files into a folder.
pub fn write(folder: &Path, syntax: Syntax, shape: Shape, lines: usize) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    for (name, text) in files(syntax, shape, lines) {
        std::fs::write(folder.join(name), text)?;
    }
    Ok(())
}
