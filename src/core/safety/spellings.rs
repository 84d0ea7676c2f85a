//! A request's bytes with each common encoding undone, so that an id is found however it was written.

use std::io::Read;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::bufread::{DeflateDecoder, ZlibDecoder};

use crate::json::{MAX_BYTES, unescape};

/// Encodings within encodings are undone for input up to this size, and only the outer one past it.
const MAX_NESTED: usize = 1 << 20;
/// Up to this size, a binary body of any type may be a message that has ids as numbers.
const MAX_MESSAGE: usize = 4096;
/// This many of a form's parts are unpacked, if they are compressed.
const MOST_PARTS: usize = 100;
const MESSAGE_TYPES: [&str; 7] = ["proto", "grpc", "msgpack", "cbor", "bson", "thrift", "avro"];
/// No smaller number is made up, and any binary data is full of them.
const LEAST_NUMBER: u64 = 2_000_000;

/// Gives `look` the bytes, and each way of decoding them.
pub fn each(bytes: &[u8], media_type: &str, look: &mut dyn FnMut(&[u8])) {
    // A form's part starts after a blank line.
    let parts = crate::words::places(bytes, "\r\n\r\n")
        .filter(|_| media_type.starts_with("multipart/") || bytes.starts_with(b"--"));
    let starts = [0].into_iter().chain(parts.map(|at| at + 4)).take(MOST_PARTS);
    starts.filter_map(|at| decompressed(bytes.get(at..)?)).for_each(|whole| undone(&whole, media_type, look));
    undone(bytes, media_type, look);
}

fn undone(bytes: &[u8], media_type: &str, look: &mut dyn FnMut(&[u8])) {
    nested(bytes, if bytes.len() <= MAX_NESTED { 2 } else { 1 }, look);
    if is_binary(bytes)
        && (bytes.len() <= MAX_MESSAGE || MESSAGE_TYPES.iter().any(|kind| media_type.contains(kind)))
    {
        look(numbers(bytes).as_bytes());
    }
}

pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace())
}

fn nested(bytes: &[u8], depth: u32, look: &mut dyn FnMut(&[u8])) {
    look(bytes);
    if depth == 0 {
        return;
    }
    let decoded = [percents, form, escapes, base64, utf16, uuids].into_iter().map(|decode| decode(bytes));
    for decoded in decoded.filter(|decoded| !decoded.is_empty()) {
        nested(&decoded, depth - 1, look);
    }
}

fn decompressed(bytes: &[u8]) -> Option<Vec<u8>> {
    let reader: Box<dyn Read> = match bytes {
        [0x1F, 0x8B, ..] => Box::new(DeflateDecoder::new(after_gzip_header(bytes)?)),
        [0x78, 0x01 | 0x5E | 0x9C | 0xDA, ..] => Box::new(ZlibDecoder::new(bytes)),
        _ => return None,
    };
    let mut whole = Vec::new();
    reader.take(MAX_BYTES as u64).read_to_end(&mut whole).ok()?;
    Some(whole)
}

/// As RFC 1952 lays it out. flate2's own reader would add 16 KB of checksum tables to the page's download.
fn after_gzip_header(bytes: &[u8]) -> Option<&[u8]> {
    const CHECKSUM: u8 = 2;
    const EXTRA: u8 = 4;
    const NAME: u8 = 8;
    const COMMENT: u8 = 16;
    let (flags, mut rest) = (bytes.get(3)?, bytes.get(10..)?);
    if flags & EXTRA != 0 {
        let (length, extra) = rest.split_first_chunk()?;
        rest = extra.get(usize::from(u16::from_le_bytes(*length))..)?;
    }
    for _ in 0..(flags & (NAME | COMMENT)).count_ones() {
        rest = rest.splitn(2, |byte| *byte == 0).nth(1)?;
    }
    rest.get(if flags & CHECKSUM != 0 { 2 } else { 0 }..)
}

// Each decoder gives nothing for input that has none of its encoding.

fn percents(bytes: &[u8]) -> Vec<u8> {
    if bytes.contains(&b'%') { percent_encoding::percent_decode(bytes).collect() } else { Vec::new() }
}

fn form(bytes: &[u8]) -> Vec<u8> {
    let space = |byte: &u8| if *byte == b'+' { b' ' } else { *byte };
    let spaced: Vec<u8> = if bytes.contains(&b'+') { bytes.iter().map(space).collect() } else { Vec::new() };
    percent_encoding::percent_decode(&spaced).collect()
}

fn escapes(bytes: &[u8]) -> Vec<u8> {
    let escaped =
        bytes.split(|byte| *byte == b'"' || byte.is_ascii_control()).filter(|piece| piece.contains(&b'\\'));
    // A piece that ended at an escaped quote still has that quote's backslash.
    escaped
        .flat_map(|piece| format!("{}\"", unescape(piece.strip_suffix(b"\\").unwrap_or(piece))).into_bytes())
        .collect()
}

fn base64(bytes: &[u8]) -> Vec<u8> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let mut all = Vec::new();
    for (alphabet, marks) in [(&STANDARD, b"+/"), (&URL_SAFE, b"-_")] {
        let engine = GeneralPurpose::new(alphabet, LENIENT);
        let runs = bytes.split(|byte| !byte.is_ascii_alphanumeric() && !marks.contains(byte));
        for decoded in runs.filter(|run| run.len() >= 10).filter_map(|run| engine.decode(run).ok()) {
            // The control character has the result searched as binary, where a short id does not count.
            all.extend(decoded.into_iter().chain([1]));
        }
    }
    all
}

fn utf16(bytes: &[u8]) -> Vec<u8> {
    let is_wide = bytes.iter().take(8).filter(|byte| **byte == 0).count() >= 3;
    bytes.iter().copied().filter(|byte| is_wide && *byte != 0).collect()
}

/// Each UUID in any case, with its dashes or without, in all four of those spellings.
fn uuids(bytes: &[u8]) -> Vec<u8> {
    let mut all = String::new();
    let runs = bytes
        .split(|byte| !byte.is_ascii_hexdigit() && *byte != b'-')
        .filter(|run| matches!(run.len(), 32 | 36));
    for hex in runs.map(|run| String::from_utf8_lossy(run).replace('-', "")) {
        let dashed =
            [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| hex.get(part).unwrap_or_default()).join("-");
        let both = format!("{hex} {dashed} ");
        all.extend([both.to_ascii_lowercase(), both.to_ascii_uppercase()]);
    }
    all.into_bytes()
}

/// Every number that a binary message may hold, as a varint or in four bytes of either order.
fn numbers(bytes: &[u8]) -> String {
    let mut text = String::new();
    for rest in (0..bytes.len()).filter_map(|at| bytes.get(at..)) {
        let fixed = rest.first_chunk().map(|four| [u32::from_be_bytes(*four), u32::from_le_bytes(*four)]);
        let length = rest.iter().take(9).position(|byte| byte & 0x80 == 0).map_or(0, |last| last + 1);
        let varint =
            rest.iter().take(length).rev().fold(0, |sum: u64, byte| sum << 7 | u64::from(byte & 0x7F));
        let all = fixed.into_iter().flatten().map(u64::from).chain([varint]);
        for number in all.filter(|number| *number >= LEAST_NUMBER) {
            text.extend([itoa::Buffer::new().format(number), " "]);
        }
    }
    text
}
