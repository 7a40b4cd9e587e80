//! The bodies and attachments of an Outlook `.msg`, which is a small file system.
//!
//! Every stream is given, whatever property it holds. So a message within the message, and a Word
//! document, which is the same kind of file, need no code of their own.

use std::io::{Cursor, Read};
use std::path::PathBuf;

use cfb::CompoundFile;
use compressed_rtf::decompress_rtf;

use crate::collect::CollectVec;
use crate::limits::{ATTACHMENT_DEPTH, RICH_TEXT_BYTES};

/// Finding an entry takes time in their number. A message has some hundreds.
const ENTRIES: usize = 5_000;
/// An attached message lies two storages down.
const DEPTH: usize = 2 * ATTACHMENT_DEPTH + 2;

const RICH_BODY: &str = "__substg1.0_10090102";
/// How the name of a property in UTF-16 ends.
const UNICODE: &str = "001F";

/// One stream of a message.
pub(super) enum Stream {
    /// A file's worth of bytes.
    Plain(Vec<u8>),
    /// The body as compressed rich text.
    Rich(Vec<u8>),
}

/// None unless the file is a sound container, to be searched as loose bytes instead.
pub(super) fn streams(file: &[u8]) -> Option<Vec<Stream>> {
    let mut container = CompoundFile::open(Cursor::new(file)).ok()?;
    let (mut storages, mut streams) = (vec![(PathBuf::from("/"), 0)], Vec::new());
    // Only streams that share their sectors can add up to more than the file.
    let (mut entries_left, mut bytes_left) = (ENTRIES, file.len());
    while let Some((storage, depth)) = storages.pop() {
        let entries = container.read_storage(storage).ok()?.take(ENTRIES + 1).collect_vec();
        entries_left = entries_left.checked_sub(entries.len())?;
        for entry in entries {
            if !entry.is_stream() {
                storages.push((depth < DEPTH).then(|| (entry.path().to_owned(), depth + 1))?);
                continue;
            }
            bytes_left = bytes_left.checked_sub(entry.len().try_into().ok()?)?;
            let is_unicode = entry.name().ends_with(UNICODE);
            let mut bytes = if is_unicode { vec![0xff, 0xfe] } else { Vec::new() };
            container.open_stream(entry.path()).ok()?.read_to_end(&mut bytes).ok()?;
            let is_rich = entry.name().eq_ignore_ascii_case(RICH_BODY);
            streams.push(if is_rich { Stream::Rich(bytes) } else { Stream::Plain(bytes) });
        }
    }
    Some(streams)
}

/// The rich text in a [`Stream::Rich`]; none if it is damaged or too long.
pub(super) fn rich_text(stream: &[u8]) -> Option<String> {
    // The crate trusts the header's two lengths, to slice by and to allocate.
    let ([packed, unpacked, kind, _], _) = stream.get(..16)?.as_chunks() else { return None };
    let [packed, unpacked] = [packed, unpacked].map(|length| u32::from_le_bytes(*length) as usize);
    let stream = stream.get(..packed.checked_add(4)?).filter(|_| packed <= RICH_TEXT_BYTES)?;
    let content = stream.len().checked_sub(16)?;
    let most = if kind == b"LZFu" { content * 9 } else { content };
    decompress_rtf((unpacked <= most).then_some(stream)?).ok()
}
