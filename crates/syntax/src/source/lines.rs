/// Where the lines of a text start. A line ends with LF, CRLF or a lone CR, as in YAML.
pub(super) struct Lines {
    starts: Vec<usize>,
}

impl Lines {
    pub(super) fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let later = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| !bytes[at..].starts_with(b"\r\n"))
            .map(|at| at + 1);
        Self {
            starts: std::iter::once(first).chain(later).collect(),
        }
    }

    /// The line and column of `offset`, which is on a character boundary.
    pub(super) fn position(&self, text: &str, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset).max(1);
        let before = text.get(self.starts[line - 1]..offset).unwrap_or_default();
        (line, before.chars().count() + 1)
    }
}
