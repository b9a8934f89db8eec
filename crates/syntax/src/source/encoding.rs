/// Why some bytes are not UTF-8 text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the file is {cause}")]
pub struct DecodeError {
    cause: Cause,
    valid_prefix: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
enum Cause {
    #[error("UTF-16, not UTF-8")]
    Utf16,
    #[error("UTF-32, not UTF-8")]
    Utf32,
    #[error("not UTF-8; it looks like GBK")]
    Gbk,
    #[error("not UTF-8; it may be Latin-1 or Windows-1252")]
    SingleByte,
    #[error("binary, not text")]
    Binary,
}

impl DecodeError {
    /// What the user can do about it.
    pub fn help(&self) -> &'static str {
        match self.cause {
            Cause::Utf16 => "save it as UTF-8, or convert it with `iconv -f UTF-16 -t UTF-8`",
            Cause::Utf32 => "save it as UTF-8, or convert it with `iconv -f UTF-32 -t UTF-8`",
            Cause::Gbk => "save it as UTF-8, or convert it with `iconv -f GBK -t UTF-8`",
            Cause::SingleByte => "save it as UTF-8",
            Cause::Binary => "check that this is the file you meant",
        }
    }

    /// The text before the first byte that is not UTF-8. The error is located at the end of this
    /// text.
    pub fn valid_prefix(&self) -> &str {
        &self.valid_prefix
    }
}

/// Reads bytes as UTF-8, without the byte order mark if there is one.
pub fn decode(bytes: &[u8]) -> Result<&str, DecodeError> {
    let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
    let (cause, valid_prefix) = match bytes {
        [0xFF, 0xFE, 0, 0, ..]
        | [0, 0, 0xFE, 0xFF, ..]
        | [1..=255, 0, 0, 0, 1..=255, 0, 0, 0, ..] => (Cause::Utf32, ""),
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [1..=255, 0, 1..=255, 0, ..]
        | [0, 1..=255, 0, 1..=255, ..] => (Cause::Utf16, ""),
        _ if memchr::memchr(0, bytes).is_some() => (Cause::Binary, ""),
        _ => match simdutf8::basic::from_utf8(bytes) {
            Ok(text) => return Ok(text),
            Err(_) => {
                let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                (legacy_encoding(bytes), valid)
            }
        },
    };
    Err(DecodeError {
        cause,
        valid_prefix: valid_prefix.to_owned(),
    })
}

/// Guesses the encoding for the error message. In GBK every byte above 0x7F starts a pair, and in
/// most pairs both bytes are above 0x7F. In Western text such a byte is usually between ASCII
/// bytes.
fn legacy_encoding(mut bytes: &[u8]) -> Cause {
    let mut balance = 0_isize;
    loop {
        bytes = match bytes {
            [] if balance > 0 => return Cause::Gbk,
            [0..=0x7F, rest @ ..] => rest,
            [0x81..=0xFE, second @ 0x30..=0xFE, rest @ ..] => {
                balance += if second.is_ascii() { -1 } else { 1 };
                rest
            }
            _ => return Cause::SingleByte,
        };
    }
}
