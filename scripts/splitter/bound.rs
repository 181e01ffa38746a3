//! The module that wasm-bindgen leaves, which is the one that is split.

use wasmparser::{
    ElementItems, ElementKind, ExternalKind, FunctionBody, GlobalType, KnownCustom, MemoryType, Name, Operator, Parser,
    Payload, TableType, TypeRef,
};

use crate::Result;
use crate::linked::{Segment, segments};

pub struct Function<'a> {
    pub name: &'a str,
    pub type_index: u32,
    /// An import has none.
    pub body: Option<FunctionBody<'a>>,
    /// The functions that it calls directly.
    pub callees: Vec<u32>,
}

#[derive(Default)]
pub struct Bound<'a> {
    pub bytes: &'a [u8],
    pub functions: Vec<Function<'a>>,
    pub exported_functions: Vec<u32>,
    /// Each slot of the table of functions, with the function that fills it.
    pub slots: Vec<(i32, u32)>,
    pub tables: Vec<TableType>,
    pub memories: Vec<MemoryType>,
    pub globals: Vec<GlobalType>,
    pub segments: Vec<Segment>,
}

fn callees(body: &FunctionBody) -> Result<Vec<u32>> {
    let mut callees = Vec::new();
    for operator in body.get_operators_reader()? {
        if let Operator::Call { function_index } | Operator::ReturnCall { function_index } = operator? {
            callees.push(function_index);
        }
    }
    Ok(callees)
}

impl<'a> Bound<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut bound = Self { bytes, segments: segments(bytes)?, ..Self::default() };
        let unnamed = |type_index| Function { name: "", type_index, body: None, callees: Vec::new() };
        let mut next_body = 0;
        for payload in Parser::new(0).parse_all(bytes) {
            match payload? {
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        let TypeRef::Func(type_index) = import?.ty else {
                            return Err("an import is no function".into());
                        };
                        bound.functions.push(unnamed(type_index));
                    }
                    next_body = bound.functions.len();
                }
                Payload::FunctionSection(section) => {
                    for type_index in section {
                        bound.functions.push(unnamed(type_index?));
                    }
                }
                Payload::TableSection(section) => {
                    for table in section {
                        bound.tables.push(table?.ty);
                    }
                }
                Payload::MemorySection(section) => {
                    for memory in section {
                        bound.memories.push(memory?);
                    }
                }
                Payload::GlobalSection(section) => {
                    for global in section {
                        bound.globals.push(global?.ty);
                    }
                }
                Payload::ExportSection(section) => {
                    for export in section {
                        let export = export?;
                        bound.exported_functions.extend((export.kind == ExternalKind::Func).then_some(export.index));
                    }
                }
                Payload::ElementSection(section) => {
                    for element in section {
                        bound.add_slots(element?)?;
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    bound.functions[next_body].callees = callees(&body)?;
                    bound.functions[next_body].body = Some(body);
                    next_body += 1;
                }
                Payload::CustomSection(section) => {
                    let KnownCustom::Name(subsections) = section.as_known() else { continue };
                    for subsection in subsections {
                        let Name::Function(names) = subsection? else { continue };
                        for naming in names {
                            let naming = naming?;
                            bound.functions[naming.index as usize].name = naming.name;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(bound)
    }

    /// The index of the first function that is no import.
    pub fn first_body(&self) -> u32 {
        self.functions.iter().take_while(|function| function.body.is_none()).count() as u32
    }

    fn add_slots(&mut self, element: wasmparser::Element) -> Result<()> {
        let (ElementKind::Active { table_index: None | Some(0), offset_expr }, ElementItems::Functions(functions)) =
            (element.kind, element.items)
        else {
            return Err("an element segment does not fill the table of functions".into());
        };
        let Operator::I32Const { value: first } = offset_expr.get_operators_reader().read()? else {
            return Err("an element segment has no fixed offset".into());
        };
        for (slot, function) in (first..).zip(functions) {
            self.slots.push((slot, function?));
        }
        Ok(())
    }
}
