//! Inputs that chance alone would not make: planted values, and graphs of a shape.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use clap::ValueEnum;

use super::{generated, numbers, spec};
use crate::spec::{Scale, Shape, Spec};

fn text_of(spec: &Spec, seed: u64, scale: Scale) -> String {
    String::from_utf8(generated(spec, &[], seed, scale)).unwrap()
}

#[test]
fn values_that_a_list_must_hold_are_planted_anywhere() {
    let cities =
        spec("N\nrepeat N { D }\n---\n1 <= N <= 200\nD in [a-z]{1,15}\ncount(D = \"seoul\") = 1");
    let line_of = |seed| {
        text_of(&cities, seed, Scale::Max)
            .lines()
            .position(|line| line == "seoul")
            .unwrap()
    };
    let lines: Vec<usize> = (0..20).map(line_of).collect();
    assert!(
        lines.iter().any(|&line| line < 70) && lines.iter().any(|&line| line > 130),
        "{lines:?}"
    );

    let maze = spec(
        "N M\nG[N][M]\n---\n2 <= N, M <= 40\nG in [.#SE]\ncount(G = \"S\") = 1\ncount(G = \"E\") = 1",
    );
    let places: HashSet<_> = (0..20)
        .map(|seed| text_of(&maze, seed, Scale::Max).find('E').unwrap() / 600)
        .collect();
    assert_eq!(places.len(), 3);

    for rare in [
        "count(A = 777) >= 3",
        "count(A = N) = 1",
        "count(0 < A < 9) > 1",
        "max(A) = 123456",
        "min(A) = 7",
    ] {
        let list = spec(&format!(
            "N\nA[N]\n---\nN = 300\n-10^9 <= A <= 10^9\n{rare}"
        ));
        let different: HashSet<_> = (0..8)
            .map(|seed| text_of(&list, seed, Scale::Max))
            .collect();
        assert!(different.len() >= 6, "{rare}");
    }
    let word = spec("S\n---\nS in [a-z]{1,15}\nS = \"seoul\"");
    assert_eq!(text_of(&word, 1, Scale::Small), "seoul\n");
}

#[test]
fn a_shape_is_made_for_edges_and_for_parents() {
    let shaped = |text: &str, shape, seed| {
        let spec = spec(text).shaped(Some(shape)).unwrap();
        String::from_utf8(spec.generate(seed, Some(Scale::Max)).unwrap()).unwrap()
    };
    let edges = "N\nrepeat N-1 { u v }\n---\n1 <= N <= 5\ntree (u, v) on N";
    assert_eq!(shaped(edges, Shape::Path, 1), "5\n1 2\n2 3\n3 4\n4 5\n");
    assert_eq!(
        shaped(edges, Shape::ReversedPath, 1),
        "5\n3 2\n4 3\n5 4\n1 5\n"
    );
    assert_eq!(shaped(edges, Shape::Star, 1), "5\n1 2\n1 3\n1 4\n1 5\n");
    let parents = "N\nP[N]\n---\n1 <= N <= 7\n0 <= P <= N\ntree P";
    assert_eq!(shaped(parents, Shape::Binary, 1), "7\n0 1 1 2 2 3 3\n");
    assert_eq!(shaped(parents, Shape::Broom, 1), "7\n0 1 2 3 4 4 4\n");

    for graph in [
        "graph",
        "simple graph",
        "simple connected graph",
        "simple directed graph",
        "dag",
        "forest",
    ] {
        let text = format!(
            "N M\nrepeat M {{ u v w }}\n---\n1 <= N <= 12\n0 <= M <= 200\n0 <= w <= 9\n{graph} (u, v) on N"
        );
        for (seed, &shape) in Shape::value_variants().iter().enumerate() {
            assert!(
                shaped(&text, shape, seed as u64).starts_with("12 "),
                "{graph} {shape}"
            );
        }
    }
    let error = spec("N\n---\nN > 0").shaped(Some(Shape::Path)).unwrap_err();
    assert!(error.to_string().contains("needs a tree or a graph"));
}

/// What three flawed programs for shortest paths go through on one input.
#[derive(Debug, Default)]
struct Strain {
    farthest: i128,
    rounds_of_bellman_ford: usize,
    /// The edges that Dijkstra's algorithm looks at if it does not skip stale entries.
    scans: usize,
}

fn strain(input: &[u8], is_directed: bool) -> Strain {
    let numbers = numbers(input);
    let (size, start) = (numbers[0] as usize, numbers[2] as usize);
    let mut edges = Vec::new();
    for edge in numbers[3..].chunks(3) {
        edges.push((edge[0] as usize, edge[1] as usize, edge[2]));
        edges.extend((!is_directed).then_some((edge[1] as usize, edge[0] as usize, edge[2])));
    }
    let unreached = i128::MAX / 2;
    let fresh =
        || Vec::from_iter((0..=size).map(|vertex| if vertex == start { 0 } else { unreached }));
    let (mut strain, mut distances) = (Strain::default(), fresh());
    loop {
        let before = distances.clone();
        edges
            .iter()
            .for_each(|&(u, v, w)| distances[v] = distances[v].min(distances[u] + w));
        if distances == before {
            break;
        }
        strain.rounds_of_bellman_ford += 1;
    }
    strain.farthest = distances
        .into_iter()
        .filter(|&distance| distance < unreached)
        .max()
        .unwrap();
    let (mut distances, mut heap) = (fresh(), BinaryHeap::from([Reverse((0, start))]));
    while let Some(Reverse((_, vertex))) = heap.pop() {
        for &(_, next, weight) in edges.iter().filter(|edge| edge.0 == vertex) {
            strain.scans += 1;
            if distances[vertex] + weight < distances[next] {
                distances[next] = distances[vertex] + weight;
                heap.push(Reverse((distances[next], next)));
            }
        }
    }
    strain
}

#[test]
fn the_first_large_graphs_strain_shortest_paths() {
    let graphs = [
        ("", true),
        ("u != v", false),
        ("simple directed graph (u, v)", true),
        ("simple connected graph (u, v)", false),
    ];
    for (constraint, is_directed) in graphs {
        let spec = spec(&format!(
            "N M\nS\nrepeat M {{ u v w }}\n---\n2 <= N <= 200\n1 <= M <= 600\n1 <= S, u, v <= N\n1 <= w <= 1000\n{constraint}"
        ));
        let [path, reversed, hub] = [0, 1, 2].map(|seed| {
            strain(
                &generated(&spec, &[], Spec::SEED_CYCLE + seed, Scale::Max),
                is_directed,
            )
        });
        assert_eq!(path.farthest, 199 * 1000, "{constraint}");
        assert!(
            reversed.rounds_of_bellman_ford >= 150,
            "{constraint} {reversed:?}"
        );
        assert!(hub.scans >= 10 * 600, "{constraint} {hub:?}");
    }
}
