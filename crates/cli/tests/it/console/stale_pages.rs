//! An old page does not undo a colleague's change of a setting, an approval or a group.

use rostf_testbed::{Postgres, require, wait_until};

use super::access::{Session, between, request, status};
use super::actions::filled;
use super::publish;
use crate::harness::{Rostf, template};
use crate::server::shared_database::server_on;
use crate::server::{PLAIN, Served, text};

/// A user with a key of their own. The command line and `Served::call` are the colleague.
struct User<'a> {
    served: &'a Served,
    session: Session,
}

/// A form as it was when its page was opened.
struct OpenForm<'a> {
    user: &'a User<'a>,
    path: String,
    body: String,
}

impl<'a> User<'a> {
    fn of(served: &'a Served) -> Self {
        let session = Session::open(served, &served.new_key(""));
        Self { served, session }
    }

    fn get(&self, page: &str) -> String {
        self.session.get(self.served, page)
    }

    /// Opens `page`, and fills in its form that is sent to `path`.
    #[track_caller]
    fn open(&self, page: &str, path: &str, typed: &[(&str, &str)]) -> OpenForm<'_> {
        let html = self.get(page);
        let form = match page == path {
            true => html.as_str(),
            false => between(&html, &format!("=\"/console{path}\""), "</form>"),
        };
        OpenForm {
            user: self,
            path: path.to_owned(),
            body: filled(form, typed),
        }
    }
}

impl OpenForm<'_> {
    fn submit(&self) -> String {
        let User { served, session } = self.user;
        session.post(served, &self.path, &self.body)
    }

    /// Returns the path of the next page.
    #[track_caller]
    fn acts(&self) -> String {
        between(&self.submit(), "location: /console", "\r").to_owned()
    }

    #[track_caller]
    fn is_refused_for(&self, change: &str) {
        let reply = self.submit();
        let changes = reply.split_once("Nothing was done").expect(&reply).1;
        assert!(changes.contains(change), "no {change:?} in {changes}");
    }
}

fn create_change_set(served: &Served) -> String {
    let set = (served.rostf).result("change-set create next app.yml --name web -p size=2");
    format!("/change-sets/{}", text(&set, "ChangeSetId"))
}

#[test]
fn an_old_page_undoes_no_share() {
    let served = Served::start(Rostf::new(), "");
    let user = User::of(&served);
    let id = publish(&served, &template(PLAIN));
    let page = format!("/templates/{id}");
    let typed = [
        ("accounts", "shop"),
        ("recipient", "shop"),
        ("versions", "all"),
    ];
    let open = |action| user.open(&page, &format!("{page}/{action}"), &typed);
    open("share").acts();

    let old = ["share", "unshare", "delete"].map(open);
    let narrower = [("accounts", "shop"), ("versions", "v1")];
    let colleague = User::of(&served);
    (colleague.open(&page, &format!("{page}/share"), &narrower)).acts();
    for form in old {
        form.is_refused_for("app v1 with shop");
    }
    let shares = user.get(&page);
    assert!(between(&shares, "<strong>shop", "</span>").contains("v1"));

    // A share is no reason to refuse an edit, but an old page does not restore one that has ended.
    let (share, edit) = (open("share"), format!("{page}/edit"));
    let edit = user.open(&edit, &edit, &[("name", "renamed")]);
    open("unshare").acts();
    share.is_refused_for("Stop sharing");
    edit.acts();
}

#[test]
fn an_old_page_undoes_no_schedule_and_no_protection() {
    let postgres = require!(Postgres::shared());
    let database = postgres.new_database();
    for served in [Served::start(Rostf::new(), ""), server_on(&database, &[])] {
        served.rostf.write("app.yml", template(PLAIN));
        let id = served.create("web", PLAIN, &[]);
        served.settled(&id);
        let (user, colleague) = (User::of(&served), User::of(&served));
        let stack = format!("/stacks/{id}");
        let (set, delete) = (create_change_set(&served), format!("{stack}/delete"));
        let execute = user.open(&set, &format!("{set}/execute"), &[]);
        let deletion = user.open(&delete, &delete, &[("name", "web")]);
        let (tab, path) = (
            format!("{stack}?tab=drift"),
            format!("{stack}/drift-schedule"),
        );
        let [hourly, off] = ["3600", "off"].map(|it| user.open(&tab, &path, &[("seconds", it)]));

        served.rostf.result("protect web");
        deletion.is_refused_for("Protect from deletion");
        let unprotect = user.open(&delete, &format!("{stack}/protect"), &[]);
        served.rostf.result("protect web");
        unprotect.is_refused_for("Protect from deletion");
        execute.acts();
        let updated = served.settled(&id);
        assert_eq!(updated["Status"], "UPDATE_COMPLETE");
        assert_eq!(updated["DeletionProtection"], "Enabled");

        // The deployment has not made the schedule's form out of date.
        hourly.acts();
        let daily = colleague.open(&tab, &path, &[("seconds", "86400")]);
        daily.acts();
        off.is_refused_for("web every 86400s");
        assert!(user.get(&tab).contains(r#"value="86400" selected"#));
    }
}

#[test]
fn an_old_page_does_not_act_on_an_answer_that_it_has_not_shown() {
    let served = Served::start(Rostf::with_app(PLAIN), "");
    served.rostf.deploy("").exits(0);
    let approver = Session::open(&served, &served.new_key("--role approve"));
    served.rostf.result("approval require all");
    let (user, colleague) = (User::of(&served), User::of(&served));
    let set = create_change_set(&served);
    let (execute, delete) = (format!("{set}/execute"), format!("{set}/delete"));

    // This page says that Execute only makes a request.
    let [only_asks, old_delete] = [&execute, &delete].map(|path| user.open(&set, path, &[]));
    let asked = colleague.open(&set, &execute, &[]).acts();
    assert_eq!(only_asks.acts(), asked);
    old_delete.is_refused_for("Request for approval");
    let withdraw = format!("{asked}/withdraw");
    let old_withdraw = user.open(&asked, &withdraw, &[]);
    let yes = filled(&approver.get(&served, &asked), &[("verdict", "APPROVED")]);
    approver.post(&served, &format!("{asked}/decide"), &yes);
    only_asks.is_refused_for("Approved");
    old_withdraw.is_refused_for("Approved");

    let approved = user.open(&asked, &execute, &[]);
    colleague.open(&asked, &withdraw, &[]).acts();
    approved.is_refused_for("Withdrawn");
    assert!(user.get("/approvals").contains("There are no requests"));
    assert_eq!(served.rostf.result("show web")["Status"], "CREATE_COMPLETE");

    // A change set that a colleague has deleted says so.
    let late = user.open(&set, &delete, &[]);
    colleague.open(&set, &delete, &[]).acts();
    assert_eq!(late.acts(), set);
}

#[test]
fn a_groups_page_stops_and_checks_only_what_it_showed() {
    assert_group_guards(&Served::start(Rostf::new(), ""));
    let postgres = require!(Postgres::shared());
    assert_group_guards(&server_on(&postgres.new_database(), &[]));
}

fn assert_group_guards(served: &Served) {
    let user = User::of(served);
    let library = publish(served, &template(PLAIN));
    let submit = |path: &str, typed: &[(&str, &str)]| user.open(path, path, typed).acts();
    let create = format!("/groups/edit?template={library}&version=v1");
    let group = submit(&create, &[("name", "fleet"), ("intent", "save")]);
    let shows = |text: &str| wait_until(text, || user.get(&group).contains(text));
    let place = [("accounts", "default"), ("regions", "cn-hangzhou")];
    submit(&format!("{group}/add"), &place);
    shows(">Succeeded<");
    let detect = || user.open(&group, &format!("{group}/drift"), &[]);
    detect().acts();
    shows(">In sync<");
    shows(">Succeeded<");

    // The instance's verdict ends with the state that it was about.
    let page = user.get(&group);
    let stack = between(&page, r#"href="/console/stacks/"#, "\"");
    let name = text(&served.settled(stack), "StackName");
    super::results::push_same_state(&served.rostf, &name);
    assert!(!user.get(&group).contains("In sync"));

    // Each of these updates runs until it is stopped, because nobody approves it.
    served.rostf.result("approval require all");
    let start = || {
        let update = group.replace("/groups/", "/groups/edit?group=");
        submit(&update, &[("p.size", "2"), ("intent", "save")]);
        between(&user.get(&group), r#"id="stop."#, "\"").to_owned()
    };
    let stop = |id: &str| user.open(&group, &format!("/group-operations/{id}/stop"), &[]);
    let old_detect = detect();
    let first = start();
    let old_stop = stop(&first);
    stop(&first).acts();
    shows(">Stopped<");
    old_detect.is_refused_for("Update stack group");

    let second = start();
    assert!(old_stop.submit().contains("cannot be stopped"));
    let earlier = user.get(&format!("{group}?tab=operations&operation={first}"));
    assert!(!earlier.contains("/stop"), "{earlier}");
    stop(&second).acts();
}

#[test]
fn a_form_from_before_another_sign_in_does_nothing_and_can_be_kept() {
    let served = Served::start(Rostf::new(), "");
    let user = User::of(&served);
    let source = template(PLAIN);
    let typed = [("name", "app"), ("source", &*source)];
    let form = user.open("/templates/new", "/templates/new", &typed);
    let submit_after_sign_in = |options| {
        let Session { cookie, .. } = Session::open(&served, &served.new_key(options));
        let (line, headers) = (
            "POST /console/templates/new",
            [&*cookie, "HX-Request: true"],
        );
        request(&served.url, line, &headers, &form.body)
    };

    let other_account = submit_after_sign_in("--account blue");
    assert_eq!(status(&other_account), "409", "{other_account}");
    // The page's script answers this with its dialog for signing in.
    let same_account = submit_after_sign_in("");
    assert_eq!(
        between(&same_account, "hx-redirect: ", "\r"),
        "/console/sign-in"
    );
    let audit = served.rostf.result("audit").to_string();
    assert!(!audit.contains("template.create"), "{audit}");
}
