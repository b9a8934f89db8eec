//! Decompresses a Zstandard stream. ruzstd's own reader stops at the end of the first frame.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub(super) struct ZstdReader<'a> {
    input: BufReader<Box<dyn Read + 'a>>,
    /// The decoder of the current frame. Its `is_finished` method also returns true before the
    /// first frame has started.
    frame: FrameDecoder,
}

impl<'a> ZstdReader<'a> {
    pub(super) fn new(input: impl Read + 'a) -> Self {
        Self {
            input: BufReader::new(Box::new(input)),
            frame: FrameDecoder::new(),
        }
    }

    fn start_frame(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.input) {
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => io::copy(&mut (&mut self.input).take(length.into()), &mut io::sink()).map(drop),
            other => other.map_err(io::Error::other),
        }
    }
}

impl Read for ZstdReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.frame.can_collect() == 0 {
            if !self.frame.is_finished() {
                let strategy = BlockDecodingStrategy::UptoBlocks(1);
                (self.frame.decode_blocks(&mut self.input, strategy)).map_err(io::Error::other)?;
            } else if self.input.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.start_frame()?;
            }
        }
        self.frame.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    use super::*;

    #[test]
    fn every_frame_is_read_and_a_cut_stream_is_an_error() {
        let frame = |text: &str| compress_to_vec(text.as_bytes(), CompressionLevel::Fastest);
        let skippable = vec![0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 7];
        let stream = [frame("one "), skippable, frame("two")].concat();
        let read = |bytes| io::read_to_string(ZstdReader::new(bytes));
        assert_eq!(read(&stream[..]).unwrap(), "one two");
        assert!(read(&stream[..stream.len() - 1]).is_err());
    }
}
