//! The functions and data of a module that was linked with `--emit-relocs`, and which of them refer to which.

use std::collections::BTreeMap;
use std::ops::Range;

use wasmparser::{
    DataKind, ExternalKind, KnownCustom, Linking, Name, Operator, Parser, Payload, RelocationType, SymbolInfo, TypeRef,
};

use crate::Result;

pub struct Segment {
    pub address: usize,
    pub in_file: Range<usize>,
}

/// A function or a piece of data is known by where it begins in the file.
pub type Item = usize;

#[derive(Default)]
pub struct Linked {
    /// By function index. An import has none.
    bodies: Vec<Option<Item>>,
    pub names: BTreeMap<Item, String>,
    /// The addresses of each piece of data.
    pub data: BTreeMap<Item, Range<usize>>,
    exports: Vec<u32>,
    /// From a place in the file to the item that is named there.
    references: BTreeMap<usize, Item>,
    /// Where each item ends in the file.
    ends: BTreeMap<Item, usize>,
    /// The read-only data, which come first. Only those can be written again by a second part.
    pub constants: Range<usize>,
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
        let first = segments.first().ok_or("the module has no data")?;
        let mut linked = Self { constants: first.address..first.address + first.in_file.len(), ..Self::default() };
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

    pub fn exported(&self) -> impl Iterator<Item = Item> {
        self.exports.iter().filter_map(|&index| self.bodies[index as usize])
    }

    /// The functions and data that a function or a piece of data names.
    pub fn referred_to_by(&self, item: Item) -> impl Iterator<Item = Item> {
        self.references.range(item..self.ends[&item]).map(|(_, &target)| target)
    }
}
