//! The envelope of every file that a player's machine keeps: magic, version, checksum, then MessagePack.

use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::limits;

/// Four bytes of magic, two of version and eight of checksum.
const HEADER: usize = 14;

/// Why stored bytes cannot be read, or a value cannot be stored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum StoredError {
    /// The bytes are some other kind of file.
    #[error("this is not a {0}")]
    Foreign(&'static str),
    /// The bytes were cut short or changed.
    #[error("this {0} is damaged or incomplete")]
    Damaged(&'static str),
    /// A later release wrote it.
    #[error("this {0} was written by a newer version of the game; update the game to open it")]
    Newer(&'static str),
    /// It is past [`limits::FILE_BYTES`].
    #[error("this {0} is larger than 64 MiB")]
    TooLarge(&'static str),
}

/// A value that is kept in a file of its own, and has to open in every later release.
///
/// Fields are stored by name, so a new field with a default needs no new version.
pub trait Stored: Serialize + DeserializeOwned {
    /// What messages call such a file.
    const NAME: &'static str;
    /// The first bytes of such a file.
    const MAGIC: [u8; 4];
    /// The version that this release writes.
    const VERSION: u16;

    /// Reads what an earlier [`VERSION`](Self::VERSION) wrote: decode it as the type it was, and convert that.
    fn migrate(_version: u16, payload: Payload<'_>) -> Result<Self, StoredError> {
        payload.decode()
    }

    /// The bytes of the file.
    fn to_bytes(&self) -> Result<Vec<u8>, StoredError> {
        let mut bytes = vec![0; HEADER];
        rmp_serde::encode::write_named(&mut bytes, self).map_err(|_| StoredError::Damaged(Self::NAME))?;
        if bytes.len() > limits::FILE_BYTES {
            return Err(StoredError::TooLarge(Self::NAME));
        }
        let checksum = xxh3_64_with_seed(&bytes[HEADER..], Self::VERSION.into());
        bytes[..HEADER].copy_from_slice(
            &[&Self::MAGIC[..], &Self::VERSION.to_le_bytes(), &checksum.to_le_bytes()].concat(),
        );
        Ok(bytes)
    }

    /// Reads the bytes of a file of this or any earlier version.
    fn from_bytes(bytes: &[u8]) -> Result<Self, StoredError> {
        let damaged = || StoredError::Damaged(Self::NAME);
        let Some(rest) = bytes.strip_prefix(&Self::MAGIC) else {
            return Err(if Self::MAGIC.starts_with(bytes) {
                damaged()
            } else {
                StoredError::Foreign(Self::NAME)
            });
        };
        let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let (checksum, payload) = rest.split_first_chunk().ok_or_else(damaged)?;
        let version = u16::from_le_bytes(*version);
        if bytes.len() > limits::FILE_BYTES {
            return Err(StoredError::TooLarge(Self::NAME));
        } else if version > Self::VERSION {
            return Err(StoredError::Newer(Self::NAME));
        } else if u64::from_le_bytes(*checksum) != xxh3_64_with_seed(payload, version.into())
            && !cfg!(fuzzing)
        {
            return Err(damaged());
        }
        let payload = Payload { bytes: payload, name: Self::NAME };
        if version == Self::VERSION { payload.decode() } else { Self::migrate(version, payload) }
    }
}

/// The contents of a [`Stored`] file, checked but not yet decoded.
#[derive(Clone, Copy, Debug)]
pub struct Payload<'a> {
    bytes: &'a [u8],
    name: &'static str,
}

impl Payload<'_> {
    /// Decodes it as a `T`.
    pub fn decode<T: DeserializeOwned>(self) -> Result<T, StoredError> {
        let mut decoder = rmp_serde::Deserializer::from_read_ref(self.bytes);
        decoder.set_max_depth(limits::NESTING);
        T::deserialize(&mut decoder).map_err(|_| StoredError::Damaged(self.name))
    }
}
