//! The three forms of the graph.

use dialog_check::Graph;

use crate::project;

fn graph(script: &str) -> Graph {
    Graph::new(&project(&[("a.twee", script)]).story.value)
}

#[test]
fn edges_carry_their_labels_and_conditions_and_nodes_their_marks() {
    let script = ":: Start\n<<call Hum>>\n-> [[Pay->Shop]] <<needs $gold gte 2>>\n-> Wait\n\
                  <<if $a or $b>><<goto Shop>><<else>>[[Gone]]<</if>>\n:: Shop\nBye.\n:: Hum\n:: Attic\n[[Shop]]";
    let chart = graph(script).mermaid().replace("#36;", "$").replace("#40;", "(").replace("#41;", ")");
    let lines: Vec<_> = chart.lines().map(str::trim).filter(|line| !line.starts_with("style")).collect();
    assert_eq!(
        lines,
        [
            "flowchart TD",
            "n0(\"Start<br>(start)\")",
            "n1(\"Shop<br>(ending)\")",
            "n2(\"Hum\")",
            "n3(\"Attic<br>(unreachable)\")",
            "n4(\"Gone<br>(missing)\")",
            "n0 -.->|\"call\"| n2",
            "n0 -->|\"Pay<br>if $gold gte 2<br>if ($a or $b)\"| n1",
            "n0 -->|\"if not ($a or $b)\"| n4",
            "n3 --> n1",
        ]
    );
}

#[test]
fn a_parsers_hidden_variables_are_not_shown() {
    let script = ":: Start\n<<switch random(1, 2)>>\n<<case 1>>\n[[A]]\n<</switch>>\nGo <<if $key>>[[in->A]]<</if>> now.\n:: A";
    assert!(
        graph(script).dot().contains(r#"[label="if random(1, 2) is 1\nin\nif $key"]"#),
        "{}",
        graph(script).dot()
    );
}

#[test]
fn names_stay_text() {
    let graph = graph(":: Start\n:: <b>\"R&amp;D\"\u{1b} `%%` \\\\\n");
    assert!(graph.svg().contains("<title>&lt;b&gt;\"R&amp;amp;D\"\u{fffd} `%%` \\</title>"));
    assert!(graph.dot().contains("label=\"<b>\\\"R&amp;amp;D\\\"\u{fffd} `%%` \\\\\\n(unreachable)\""));
    assert!(graph.mermaid().contains("\"#60;b#62;#34;R#38;amp#59;D#34;\u{fffd} #96;#37;#37;#96; #92;<br>"));
}

/// The left, top, width and height of each box and caption.
fn rectangles(svg: &str) -> Vec<Vec<f32>> {
    let numbers = |tag: &str| tag.split('"').step_by(2).take(4).filter_map(|it| it.parse().ok()).collect();
    let tags = svg.split("<rect x=\"").skip(1).filter_map(|rest| rest.split_once('>'));
    tags.filter(|(tag, _)| !tag.contains("fill=\"none\"")).map(|(tag, _)| numbers(tag)).collect()
}

#[test]
fn no_boxes_overlap_in_any_story() {
    let mut random = fastrand::Rng::with_seed(8);
    for count in 0..40 {
        let mut script = String::new();
        for node in 0..count {
            script += &format!(":: Room {node}\n");
            for door in 0..random.usize(..4) {
                script += &format!("[[Door {door}->Room {}]]\n", random.usize(..=count));
            }
        }
        let boxes = rectangles(&graph(&script).svg());
        assert!(boxes.len() >= count);
        for (index, a) in boxes.iter().enumerate() {
            assert!(a[0] > -0.2 && a[1] > -0.2, "{script}");
            let is_apart =
                |b: &Vec<f32>| (0..2).any(|it| a[it] + a[it + 2] <= b[it] || b[it] + b[it + 2] <= a[it]);
            assert!(boxes[..index].iter().all(is_apart), "{script}");
        }
    }
}

#[test]
fn a_drawing_grows_as_its_story_does() {
    let size = |count: usize| {
        let room = |it| format!(":: Room {it}\n[[Room {}]] [[Room 0]] [[Room {count}]]\n", it + 1);
        graph(&(0..count).map(room).collect::<String>()).svg().len()
    };
    assert!(size(5000) < 11 * size(500));
}

#[test]
fn a_computed_name_has_an_edge_to_each_node_that_it_can_stand_for() {
    let script = ":: Start\n<<set $to to either(\"A\", \"B\")>>\n<<goto $to>>\n:: A\n:: B\n:: C";
    let chart = graph(script).mermaid();
    let edges: Vec<_> = chart.lines().map(str::trim).filter(|line| line.contains("->")).collect();
    assert_eq!(edges, ["n0 --> n1", "n0 --> n2"]);
}
