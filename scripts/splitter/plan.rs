//! Which functions and data go into which module.
//!
//! The app holds what its exports reach without passing an entry point. Each part holds all else that its entry points
//! reach, so code that two parts share is in both, and parts can load in any order.

use std::collections::{BTreeMap, BTreeSet};

use crate::bound::Bound;
use crate::linked::{Item, Linked};

/// What so many parts share, nearly every link needs, and it goes into the app.
const SHARERS_FOR_APP: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    /// By its index in the bound module.
    Function(u32),
    Data(Item),
}

pub struct Contents {
    /// Without imports, and in the order of their names, since like functions side by side compress better.
    pub functions: Vec<u32>,
    /// For each address of the memory, whether this module writes it.
    pub has_byte: Vec<bool>,
}

pub struct Plan {
    pub app: Contents,
    pub parts: BTreeMap<String, Contents>,
}

struct Graph<'a> {
    linked: &'a Linked,
    bound: &'a Bound<'a>,
    linked_by_name: BTreeMap<&'a str, Vec<Item>>,
    bound_by_name: BTreeMap<&'a str, Vec<u32>>,
    /// With the names of their parts.
    entry_points: BTreeMap<Node, String>,
}

fn demangled(function: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(function))
}

fn part_entered_by(function: &str) -> Option<String> {
    let name = demangled(function);
    let part =
        name.strip_prefix("<estimator_lab::part::")?.strip_suffix(" as estimator_lab::part::Part>::entry_point")?;
    Some(part.to_owned())
}

/// A segment of data costs more than a few bytes that the module does not need.
fn bridge_short_gaps(has_byte: &mut [bool]) {
    for run in has_byte.chunk_by_mut(PartialEq::eq).filter(|run| run.len() < 24) {
        run.fill(true);
    }
}

impl<'a> Graph<'a> {
    fn new(linked: &'a Linked, bound: &'a Bound) -> Self {
        let mut graph = Self {
            linked,
            bound,
            linked_by_name: BTreeMap::new(),
            bound_by_name: BTreeMap::new(),
            entry_points: BTreeMap::new(),
        };
        for (&item, name) in &linked.names {
            graph.linked_by_name.entry(name).or_default().push(item);
        }
        for (index, function) in (0..).zip(&bound.functions) {
            graph.bound_by_name.entry(function.name).or_default().push(index);
            graph.entry_points.extend(part_entered_by(function.name).map(|part| (Node::Function(index), part)));
        }
        graph
    }

    /// Calls are read from the bound module, and the addresses of functions and data from the linker's relocations.
    fn successors(&self, node: Node) -> Vec<Node> {
        let (items, callees) = match node {
            Node::Data(item) => (vec![item], &[][..]),
            Node::Function(index) => {
                let function = &self.bound.functions[index as usize];
                (self.linked_by_name.get(function.name).cloned().unwrap_or_default(), &function.callees[..])
            }
        };
        callees.iter().copied().map(Node::Function).chain(self.referred_to_by(items)).collect()
    }

    fn referred_to_by(&self, items: impl IntoIterator<Item = Item>) -> Vec<Node> {
        let mut nodes = Vec::new();
        for target in items.into_iter().flat_map(|item| self.linked.referred_to_by(item)) {
            match self.linked.names.get(&target) {
                Some(name) => {
                    let namesakes = self.bound_by_name.get(name.as_str()).into_iter().flatten();
                    nodes.extend(namesakes.copied().map(Node::Function));
                }
                None => nodes.push(Node::Data(target)),
            }
        }
        nodes
    }

    /// All that the `roots` lead to without passing a further entry point.
    fn reached(&self, roots: impl IntoIterator<Item = Node>) -> BTreeSet<Node> {
        let mut ahead: Vec<Node> = roots.into_iter().collect();
        let mut reached = BTreeSet::new();
        while let Some(node) = ahead.pop() {
            if reached.insert(node) {
                ahead.extend(self.successors(node).into_iter().filter(|next| !self.entry_points.contains_key(next)));
            }
        }
        reached
    }

    fn contents<'n>(&self, nodes: impl Iterator<Item = &'n Node>) -> Contents {
        let memory_size = self.bound.segments.iter().map(|own| own.address + own.in_file.len()).max().unwrap_or(0);
        let mut contents =
            Contents { functions: Vec::new(), has_byte: vec![false; memory_size.max(self.linked.constants.end)] };
        for node in nodes {
            match *node {
                Node::Function(index) if self.bound.functions[index as usize].body.is_none() => {}
                Node::Function(index) => contents.functions.push(index),
                Node::Data(item) => {
                    let addresses = &self.linked.data[&item];
                    if self.linked.constants.contains(&addresses.start) {
                        contents.has_byte[addresses.clone()].fill(true);
                    }
                }
            }
        }
        bridge_short_gaps(&mut contents.has_byte);
        contents.functions.sort_by_cached_key(|&index| demangled(self.bound.functions[index as usize].name));
        contents
    }
}

impl Plan {
    pub fn new(linked: &Linked, bound: &Bound) -> Self {
        let graph = Graph::new(linked, bound);
        let mut entry_points: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
        for (&node, part) in &graph.entry_points {
            entry_points.entry(part).or_default().push(node);
        }
        let of_parts: BTreeMap<&str, BTreeSet<Node>> =
            entry_points.into_iter().map(|(part, roots)| (part, graph.reached(roots))).collect();
        let is_widely_shared =
            |node: &&Node| of_parts.values().filter(|own| own.contains(node)).count() >= SHARERS_FOR_APP;
        let widely_shared = of_parts.values().flatten().filter(is_widely_shared).copied();
        let exported = bound.exported_functions.iter().copied().map(Node::Function);
        // wasm-bindgen renames the exported functions, so their relocations are not found by name.
        let mut of_exports = graph.referred_to_by(linked.exported());
        of_exports.retain(|node| !graph.entry_points.contains_key(node));
        let of_app = graph.reached(exported.chain(of_exports).chain(widely_shared));

        let mut app = graph.contents(of_app.iter());
        app.has_byte[linked.constants.end..].fill(true);
        let part = |(name, own): (&&str, &BTreeSet<Node>)| (name.to_string(), graph.contents(own.difference(&of_app)));
        Self { app, parts: of_parts.iter().map(part).collect() }
    }
}
