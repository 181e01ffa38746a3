//! Splits the app's wasm where `src/later.rs` says: `splitter LINKED BOUND FIRST REST [Binaryen's options]`.
//!
//! LINKED is the linker's output, whose relocations tell what refers to what, and BOUND is wasm-bindgen's, which has the
//! same function names and addresses. Binaryen's wasm-split moves the functions, and the data are moved here.
//! Leptos's own splitter needs ES modules, which the workers cannot be.

mod linked;

use std::error::Error;
use std::process::Command;
use std::{env, fs};

use linked::{Deferred, Linked, segments};
use wasm_encoder::{ConstExpr, DataSection, Module, RawSection, Section};
use wasmparser::{KnownCustom, Parser, Payload};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [linked, bound, first, rest, options @ ..] = &arguments[..] else { return Err("too few arguments".into()) };
    let Deferred { functions, is_deferred } = Linked::read(&fs::read(linked)?)?.deferred();

    let list = format!("{rest}.txt");
    fs::write(&list, functions.join("\n"))?;
    fs::write(first, without_relocations(&fs::read(bound)?)?)?;
    // Functions of like names have like code, and side by side they gzip better.
    run("wasm-opt", &[first, "-o", first, "--reorder-functions-by-name", "--debuginfo"], options)?;
    let split_functions = format!("--split-funcs=@{list}");
    run("wasm-split", &[first, "-o1", first, "-o2", rest, "--no-placeholders", "--quiet", &split_functions], options)?;
    fs::remove_file(list)?;

    let mut first_bytes = fs::read(first)?;
    let mut rest_bytes = fs::read(rest)?;
    take_data(&mut first_bytes, &is_deferred)?.append_to(&mut rest_bytes);
    fs::write(first, first_bytes)?;
    Ok(fs::write(rest, rest_bytes)?)
}

fn run(program: &str, arguments: &[&str], options: &[String]) -> Result<()> {
    let status = Command::new(program).args(arguments).args(options).status()?;
    if status.success() { Ok(()) } else { Err(format!("{program} failed").into()) }
}

fn without_relocations(module: &[u8]) -> Result<Vec<u8>> {
    let mut kept = Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        let is_dropped = matches!(&payload, Payload::CustomSection(section) if matches!(section.as_known(), KnownCustom::Linking(_) | KnownCustom::Reloc(_)));
        if let Some((id, range)) = payload.as_section().filter(|_| !is_dropped) {
            kept.section(&RawSection { id, data: &module[range.start as usize..range.end as usize] });
        }
    }
    Ok(kept.finish())
}

/// Zeros stay behind, which gzip to almost nothing.
fn take_data(module: &mut [u8], is_deferred: &[bool]) -> Result<DataSection> {
    let mut taken = DataSection::new();
    for segment in segments(module)? {
        let mut bytes = &mut module[segment.in_file.clone()];
        let mut address = segment.address;
        for run in is_deferred[address..][..bytes.len()].chunk_by(PartialEq::eq) {
            let own = bytes.split_off_mut(..run.len()).expect("the runs make up the segment");
            if run[0] {
                taken.active(0, &ConstExpr::i32_const(address.try_into()?), own.to_vec());
                own.fill(0);
            }
            address += run.len();
        }
    }
    Ok(taken)
}
