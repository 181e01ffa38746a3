//! A damaged file of R, Stata or SPSS may claim any length for any part of itself. Reading it must stay within a cap on memory.

use std::alloc::System;
use std::io::{Read, Write};

use cap::Cap;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use tables::MOST_BYTES;

/// An allocation past the cap aborts the process, and so fails the test.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, 4 * MOST_BYTES);

const RDS: &[u8] = include_bytes!("fixtures/frame.rds");
const RDA: &[u8] = include_bytes!("fixtures/frames.rda");
const DTA: &[u8] = include_bytes!("fixtures/frame.dta");
const SAV: &[u8] = include_bytes!("fixtures/frame.sav");
const LENGTH_OF_STATA_LABELS: usize = 78;

/// Lengths that are negative, huge, or just within the limit on rows, in both byte orders.
const FALSE_LENGTHS: [[u8; 4]; 6] = [
    [0xFF; 4],
    [0x7F, 0xFF, 0xFF, 0xFF],
    [0xFF, 0xFF, 0xFF, 0x7F],
    [0, 0x1E, 0, 0],
    [0, 0, 0x1E, 0],
    [0x10, 0, 0, 0x10],
];

/// The refusal's code, or `None` if the file is read.
fn refusal(bytes: &[u8]) -> Option<String> {
    reader::read(bytes, "us").err().map(|refusal| refusal.code().to_owned())
}

/// Damage to a compressed file would only meet its checksum.
fn unpacked(bytes: &[u8]) -> Vec<u8> {
    let mut unpacker: Box<dyn Read> = match bytes {
        [0x1F, 0x8B, ..] => Box::new(GzDecoder::new(bytes)),
        [b'B', b'Z', ..] => Box::new(bzip2::read::BzDecoder::new(bytes)),
        [0xFD, ..] => Box::new(lzma_rust2::XzReader::new(bytes, false)),
        _ => Box::new(bytes),
    };
    let mut stream = Vec::new();
    unpacker.read_to_end(&mut stream).unwrap();
    stream
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for whole in [RDS, RDA, DTA, SAV, &unpacked(RDS), &unpacked(RDA)] {
        assert_eq!(refusal(whole), None);
        for length in 20..whole.len() * 3 / 4 {
            assert!(refusal(&whole[..length]).is_some(), "cut at {length}");
        }
    }
}

#[test]
fn a_false_length_anywhere_takes_no_more_memory() {
    // The parser trusts the lengths of Stata's labels. The wasm's own cap stops it there, which a browser test checks.
    let without_labels = &DTA[..DTA.len() - LENGTH_OF_STATA_LABELS];
    for whole in [RDS, RDA, without_labels, SAV].map(unpacked) {
        let mut refused = 0;
        // The first bytes say which format it is.
        for (at, length) in (12..whole.len() - 4).flat_map(|at| FALSE_LENGTHS.map(|length| (at, length))) {
            let mut damaged = whole.clone();
            damaged[at..at + 4].copy_from_slice(&length);
            refused += usize::from(refusal(&damaged).is_some());
        }
        // Damage to a value or a label leaves a sound file.
        assert!(refused > 100, "{refused} of {}", FALSE_LENGTHS.len() * whole.len());
    }
}

#[test]
fn a_small_file_that_unpacks_past_the_limit_is_refused() {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(&unpacked(RDS)).unwrap();
    std::io::copy(&mut std::io::repeat(0).take(5 * MOST_BYTES as u64), &mut packer).unwrap();
    assert_eq!(refusal(&packer.finish().unwrap()).as_deref(), Some("too-large"));
}
