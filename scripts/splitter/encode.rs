//! Writing the app and its parts as modules. A part imports the app's memory, tables and globals and the functions that
//! it calls, and puts its own functions and constants where they were in the whole module.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use wasm_encoder::reencode::{self, Reencode};
use wasm_encoder::{
    CodeSection, ConstExpr, DataSection, ElementSection, Elements, EntityType, ExportKind, ExportSection,
    FunctionSection, ImportSection, Module, RawSection,
};
use wasmparser::{Parser, Payload};

use crate::Result;
use crate::bound::Bound;
use crate::plan::{Contents, Plan};

/// The name under which a part is given the app's exports.
const APP: &str = "app";

/// From a function's index in the whole module to its index in one of the new ones.
struct Renumbering(BTreeMap<u32, u32>);

impl Renumbering {
    fn new(imported: impl Iterator<Item = u32>, contents: &Contents) -> Self {
        Self(imported.chain(contents.functions.iter().copied()).zip(0..).collect())
    }
}

impl Reencode for Renumbering {
    type Error = std::io::Error;

    fn function_index(&mut self, index: u32) -> std::result::Result<u32, reencode::Error<Self::Error>> {
        let missing =
            || reencode::Error::UserError(std::io::Error::other(format!("function {index} is in another module")));
        self.0.get(&index).copied().ok_or_else(missing)
    }
}

/// The functions of the app that a part calls.
fn borrowed_functions(bound: &Bound, part: &Contents) -> BTreeSet<u32> {
    let own: BTreeSet<u32> = part.functions.iter().copied().collect();
    let callees = own.iter().flat_map(|&index| &bound.functions[index as usize].callees);
    callees.copied().filter(|callee| !own.contains(callee)).collect()
}

/// Those that any part calls. Each is exported under its place in this list.
fn lent_functions(bound: &Bound, plan: &Plan) -> Vec<u32> {
    let lent: BTreeSet<u32> = plan.parts.values().flat_map(|part| borrowed_functions(bound, part)).collect();
    plan.app.functions.iter().copied().chain(0..bound.first_body()).filter(|index| lent.contains(index)).collect()
}

/// The memory, tables and globals, each with its index among those of its kind.
fn shared_state(bound: &Bound) -> Result<Vec<(ExportKind, u32, EntityType)>> {
    let mut state = Vec::new();
    for (index, &table) in (0..).zip(&bound.tables) {
        state.push((ExportKind::Table, index, EntityType::Table(table.try_into()?)));
    }
    for (index, &memory) in (0..).zip(&bound.memories) {
        state.push((ExportKind::Memory, index, EntityType::Memory(memory.into())));
    }
    for (index, &global) in (0..).zip(&bound.globals) {
        state.push((ExportKind::Global, index, EntityType::Global(global.try_into()?)));
    }
    Ok(state)
}

fn declarations(bound: &Bound, contents: &Contents) -> FunctionSection {
    let mut section = FunctionSection::new();
    for &index in &contents.functions {
        section.function(bound.functions[index as usize].type_index);
    }
    section
}

/// The last three sections of a module: its slots in the table of functions, its code and its data.
fn finish(mut module: Module, bound: &Bound, contents: &Contents, renumbering: &mut Renumbering) -> Result<Vec<u8>> {
    let mut elements = ElementSection::new();
    let known = bound.slots.iter().filter_map(|&(slot, function)| Some((slot, *renumbering.0.get(&function)?)));
    for run in known.collect::<Vec<_>>().chunk_by(|one, next| one.0 + 1 == next.0) {
        let functions = run.iter().map(|&(_, function)| function).collect();
        elements.active(None, &ConstExpr::i32_const(run[0].0), Elements::Functions(Cow::Owned(functions)));
    }
    let mut code = CodeSection::new();
    for body in contents.functions.iter().filter_map(|&index| bound.functions[index as usize].body.clone()) {
        renumbering.parse_function_body(&mut code, body)?;
    }
    let mut data = DataSection::new();
    for segment in &bound.segments {
        let mut bytes = &bound.bytes[segment.in_file.clone()];
        let mut address = segment.address;
        for run in contents.has_byte[address..][..bytes.len()].chunk_by(PartialEq::eq) {
            let own = bytes.split_off(..run.len()).expect("the runs make up the segment");
            if run[0] {
                data.active(0, &ConstExpr::i32_const(address.try_into()?), own.iter().copied());
            }
            address += run.len();
        }
    }
    module.section(&elements).section(&code).section(&data);
    Ok(module.finish())
}

fn copy_section(bound: &Bound, payload: &Payload, module: &mut Module) {
    if let Some((id, range)) = payload.as_section() {
        module.section(&RawSection { id, data: &bound.bytes[range.start as usize..range.end as usize] });
    }
}

pub fn app(bound: &Bound, plan: &Plan) -> Result<Vec<u8>> {
    let mut renumbering = Renumbering::new(0..bound.first_body(), &plan.app);
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(bound.bytes) {
        match payload? {
            Payload::FunctionSection(_) => _ = module.section(&declarations(bound, &plan.app)),
            Payload::ExportSection(section) => {
                let mut exports = ExportSection::new();
                renumbering.parse_export_section(&mut exports, section)?;
                for (kind, index, _) in shared_state(bound)? {
                    exports.export(&format!("{kind:?}{index}"), kind, index);
                }
                for (place, function) in lent_functions(bound, plan).into_iter().enumerate() {
                    exports.export(&place.to_string(), ExportKind::Func, renumbering.function_index(function)?);
                }
                module.section(&exports);
            }
            Payload::StartSection { .. } => return Err("the module has a start function".into()),
            unchanged @ (Payload::TypeSection(_)
            | Payload::ImportSection(_)
            | Payload::TableSection(_)
            | Payload::MemorySection(_)
            | Payload::GlobalSection(_)) => copy_section(bound, &unchanged, &mut module),
            _ => {}
        }
    }
    finish(module, bound, &plan.app, &mut renumbering)
}

pub fn part(bound: &Bound, plan: &Plan, contents: &Contents) -> Result<Vec<u8>> {
    let mut module = Module::new();
    for payload in Parser::new(0).parse_all(bound.bytes) {
        if let types @ Payload::TypeSection(_) = payload? {
            copy_section(bound, &types, &mut module);
        }
    }
    let borrowed = borrowed_functions(bound, contents);
    let mut lent: Vec<(usize, u32)> = lent_functions(bound, plan).into_iter().enumerate().collect();
    lent.retain(|(_, function)| borrowed.contains(function));
    let mut imports = ImportSection::new();
    for &(place, function) in &lent {
        imports.import(APP, &place.to_string(), EntityType::Function(bound.functions[function as usize].type_index));
    }
    for (kind, index, entity) in shared_state(bound)? {
        imports.import(APP, &format!("{kind:?}{index}"), entity);
    }
    module.section(&imports).section(&declarations(bound, contents));
    finish(module, bound, contents, &mut Renumbering::new(lent.iter().map(|&(_, function)| function), contents))
}
