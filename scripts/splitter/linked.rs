//! The functions and data of a module that was linked with `--emit-relocs`, and which of them refer to which.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use wasmparser::{
    DataKind, ExternalKind, KnownCustom, Linking, Name, Operator, Parser, Payload, RelocationType, SymbolInfo, TypeRef,
};

use crate::Result;

/// Part of the mangled name of `later::cut_here`.
const CUT: &str = "5later8cut_here";

pub struct Segment {
    pub address: usize,
    pub in_file: Range<usize>,
}

/// What the first module can do without.
pub struct Deferred {
    pub functions: Vec<String>,
    /// For each address.
    pub is_deferred: Vec<bool>,
}

/// A function or a piece of data is known by where it begins in the file.
type Item = usize;

#[derive(Default)]
pub struct Linked {
    /// By function index. An import has none.
    bodies: Vec<Option<Item>>,
    names: BTreeMap<Item, String>,
    /// The addresses of each piece of data.
    data: BTreeMap<Item, Range<usize>>,
    exports: Vec<u32>,
    /// From a place in the file to the item that is named there.
    references: BTreeMap<usize, Item>,
    /// Where each item ends in the file.
    ends: BTreeMap<Item, usize>,
    memory_size: usize,
}

pub fn segments(module: &[u8]) -> Result<Vec<Segment>> {
    let mut segments = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        let Payload::DataSection(section) = payload? else { continue };
        for data in section {
            let data = data?;
            let DataKind::Active { offset_expr, .. } = data.kind else { return Err("a passive segment".into()) };
            let Operator::I32Const { value } = offset_expr.get_operators_reader().read()? else {
                return Err("a segment without a fixed address".into());
            };
            let end = data.range.end as usize;
            segments.push(Segment { address: value.try_into()?, in_file: end - data.data.len()..end });
        }
    }
    Ok(segments)
}

impl Linked {
    pub fn read(module: &[u8]) -> Result<Self> {
        let segments = segments(module)?;
        let memory_size = segments.iter().map(|segment| segment.address + segment.in_file.len()).max().unwrap_or(0);
        let mut linked = Self { memory_size, ..Self::default() };
        let mut section_starts = Vec::new();
        let mut symbols = Vec::new();
        for payload in Parser::new(0).parse_all(module) {
            let payload = payload?;
            section_starts.extend(payload.as_section().map(|(_, range)| range.start as usize));
            match payload {
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        linked.bodies.extend(matches!(import?.ty, TypeRef::Func(_)).then_some(None));
                    }
                }
                Payload::ExportSection(section) => {
                    for export in section {
                        let export = export?;
                        linked.exports.extend((export.kind == ExternalKind::Func).then_some(export.index));
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    linked.bodies.push(Some(body.range().start as usize));
                    linked.ends.insert(body.range().start as usize, body.range().end as usize);
                }
                Payload::CustomSection(section) => match section.as_known() {
                    KnownCustom::Linking(subsections) => {
                        for subsection in subsections {
                            let Linking::SymbolTable(table) = subsection? else { continue };
                            for symbol in table {
                                symbols.push(linked.add_symbol(symbol?, &segments));
                            }
                        }
                    }
                    KnownCustom::Reloc(relocations) => {
                        let start = section_starts[relocations.section_index() as usize];
                        for entry in relocations.entries() {
                            let entry = entry?;
                            // These alone count types, where the others count symbols.
                            if entry.ty != RelocationType::TypeIndexLeb {
                                let place = start + entry.offset as usize;
                                linked.references.extend(symbols[entry.index as usize].map(|item| (place, item)));
                            }
                        }
                    }
                    KnownCustom::Name(subsections) => {
                        for subsection in subsections {
                            let Name::Function(names) = subsection? else { continue };
                            for naming in names {
                                let naming = naming?;
                                let body = linked.bodies[naming.index as usize];
                                linked.names.extend(body.map(|body| (body, naming.name.to_owned())));
                            }
                        }
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        if linked.references.is_empty() { Err("the module has no relocations".into()) } else { Ok(linked) }
    }

    /// `None` for what is neither a function's body nor data with contents.
    fn add_symbol(&mut self, symbol: SymbolInfo, segments: &[Segment]) -> Option<Item> {
        match symbol {
            SymbolInfo::Func { index, .. } => self.bodies[index as usize],
            SymbolInfo::Data { symbol: Some(data), .. } if data.size > 0 => {
                let segment = segments.get(data.index as usize)?;
                let item = segment.in_file.start + data.offset as usize;
                let address = segment.address + data.offset as usize;
                self.ends.insert(item, item + data.size as usize);
                self.data.insert(item, address..address + data.size as usize);
                Some(item)
            }
            _ => None,
        }
    }

    /// From the exports, without going through a cut.
    fn reached(&self) -> BTreeSet<Item> {
        let mut reached = BTreeSet::new();
        let mut ahead: Vec<Item> = self.exports.iter().filter_map(|&index| self.bodies[index as usize]).collect();
        while let Some(item) = ahead.pop() {
            if !self.names.get(&item).is_some_and(|name| name.contains(CUT)) && reached.insert(item) {
                ahead.extend(self.references.range(item..self.ends[&item]).map(|(_, target)| target));
            }
        }
        reached
    }

    pub fn deferred(&self) -> Deferred {
        let reached = self.reached();
        let needed: BTreeSet<&String> = reached.iter().filter_map(|item| self.names.get(item)).collect();
        let mut is_deferred = vec![false; self.memory_size];
        for addresses in self.data.values() {
            is_deferred[addresses.clone()].fill(true);
        }
        // The linker lets one string be the end of another, so those that are needed have the last word.
        for (_, addresses) in self.data.iter().filter(|(item, _)| reached.contains(item)) {
            is_deferred[addresses.clone()].fill(false);
        }
        Deferred {
            functions: self.names.values().filter(|name| !needed.contains(name)).cloned().collect(),
            is_deferred,
        }
    }
}
