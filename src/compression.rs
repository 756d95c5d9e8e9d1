//! The two ways of packing a file that are both read and written.

use crate::spelling::spell;

/// How an output is compressed: as one member of gzip, or one frame of zstd.
///
/// The bytes are the same at any thread count. A later release gives the same bytes once they are
/// unpacked, but may pack them differently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Compression {
    /// As in a `.gz` file.
    Gzip,
    /// As in a `.zst` file. Some readers need the unpacked size in its header. Boards always have
    /// that, and other rows have it if the output is [seekable](crate::Output::seekable).
    Zstd,
}

spell!(Compression { Gzip = "gzip", Zstd = "zstd" });
