//! Long lists, a page at a time.

use askama::Template;
use rostf_stacks::Page;

use super::html::Html;
use super::page::Query;
use super::words::Words;

const PAGE_SIZE: u32 = 25;

#[derive(Template)]
#[template(path = "pager.html")]
struct Pager {
    w: &'static Words,
    first: u64,
    last: u64,
    total: u64,
    previous: Option<String>,
    next: Option<String>,
}

impl Query {
    pub(super) fn page(&self) -> Page {
        Page {
            offset: (self.page_number() - 1).saturating_mul(PAGE_SIZE),
            limit: PAGE_SIZE,
        }
    }

    /// The links to the neighbouring pages of a list, unless it fits on one.
    pub(super) fn pager(&self, total: u64, w: &'static Words) -> Html {
        let (number, offset) = (self.page_number(), u64::from(self.page().offset));
        let last = total.min(offset + u64::from(PAGE_SIZE));
        if number == 1 && last == total {
            return Html::default();
        }
        Html::of(&Pager {
            w,
            first: last.min(offset + 1),
            last,
            total,
            previous: (number > 1).then(|| self.with("page", number - 1)),
            next: (last < total).then(|| self.with("page", number + 1)),
        })
    }

    /// The pattern for names that hold what was searched for, if anything was.
    pub(super) fn names(&self) -> Vec<String> {
        Vec::from_iter(self.get("q").map(|text| format!("*{text}*")))
    }

    fn page_number(&self) -> u32 {
        self.text("page").parse().unwrap_or(1).max(1)
    }
}
