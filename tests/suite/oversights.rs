//! Drafts and saved mails that lie about are not signed, sent or overwritten by oversight.

use std::fs;

use crate::support::Home;

#[test]
fn a_draft_with_no_stamp_is_not_signed_again_from_a_backup_or_a_bare_copy() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    home.write("host/orders.txt", "d6 old attack");
    home.copy("host", "backup");
    host.run("sign").ok();
    home.write("mail/2.txt", host.read("outbox.txt"));
    guest.hear(&host);
    guest.run("roll \"d6 b\"").ok();
    home.write("mail/3.txt", guest.read("outbox.txt"));

    host.hear(&guest);
    fs::remove_file(home.path("host/.player.json")).unwrap();
    host.run("sign").exits(1).says(&["left over from step 2"]);

    // Here the backup's draft was edited before it was signed, so the journal cannot tell.
    home.write("backup/orders.txt", "d6 half written");
    home.copy("backup", "host");
    host.run("receive mail").ok();
    host.run("sign").exits(1).says(&["left over from step 2"]);
    host.run("draft").exits(1).says(&["left alone"]);
    home.write("host/orders.txt", "d6 new attack");
    host.run("sign").ok().says(&["d6 new attack"]);
}

#[test]
fn an_outbox_replaces_no_mail_that_this_folder_lacks_or_did_not_send() {
    let home = Home::new();
    let (host, guest) = home.dice_game();
    home.write("received.txt", guest.read("outbox.txt"));
    host.run("new other --scenario dice").ok();
    home.write("invitation.txt", home.read("other/outbox.txt"));
    host.play("d6 a", &guest);
    home.copy("host", "backup");
    guest.play("d6 b", &host);
    host.run("roll \"d6 first thought\"").ok();
    host.run("outbox --out turn.txt").ok();
    host.run("unsign --never-sent").ok();
    host.run("roll \"d6 c\"").ok();
    host.run("outbox --out turn.txt").ok();

    home.copy("backup", "host");
    for file in
        ["turn.txt", "received.txt", "invitation.txt", "other/outbox.txt", "guest/outbox.txt"]
    {
        let before = home.read(file);
        host.run(&format!("outbox --out {file}")).exits(1).says(&["another name"]);
        assert_eq!(home.read(file), before);
    }
}

#[test]
fn drafts_in_parts_leave_no_part_of_a_longer_mail_behind() {
    let home = Home::new();
    let (union, _) = home.battle("champion-hill/5.1", "");
    union.run("draft").ok();
    union.run("sign").ok();
    let write = |limit: u32| {
        let told =
            union.run(&format!("outbox --format eml --limit {limit} --out sent/t.eml --json"));
        told.ok().json()["files"].as_array().unwrap().len()
    };
    home.write("sent/t-notes.eml", "mine");
    let (many, few) = (write(1_500), write(3_000));
    assert!(many > few && few > 1, "{many} and {few}");
    assert_eq!(home.files("sent").len(), few + 1);
}

#[test]
fn orders_with_a_slip_in_them_and_what_check_printed_are_not_attached() {
    let home = Home::new();
    let (union, _) = home.battle("champion-hill/5.1", "");
    union.run("draft").ok();
    home.write("union/orders.txt", union.read("orders.txt") + "standing Hovey hold-fire\n");
    home.write("plan.txt", "Bentn move to 27.26\nstanding Logan hold-fire\n");
    home.write("checked.txt", union.run("check").ok().stdout);
    home.write("status.txt", union.run("status").ok().stdout);
    for file in ["plan.txt", "checked.txt", "status.txt"] {
        union.unmoved_by(&format!("sign --attach {file}"), 1, &[file, "in the clear"]);
    }
    home.write("story.txt", "Hovey came up the Jackson road at dawn.\n");
    union.run("sign --attach story.txt").ok();
}

#[test]
fn an_untouched_draft_is_not_signed_beside_orders_of_any_name() {
    let home = Home::new();
    let (union, _) = home.battle("champion-hill/5.1", "");
    union.run("draft").ok();
    for file in ["union/hovey.txt", "union/Copy of orders.txt", "orders.txt"] {
        home.write(file, "standing Hovey hold-fire\nstanding Logan hold-fire\nBentn hold\n");
        union.unmoved_by("sign", 1, &[file, "nothing was signed"]);
        fs::remove_file(home.path(file)).unwrap();
    }
    home.write("union/diary.txt", "Hovey should go for the hill.\nRing Ann on Monday.\n");
    union.run("sign").ok();
}

#[test]
fn an_empty_file_does_not_pass_the_move_through_sign() {
    let home = Home::new();
    let (host, _) = home.dice_game();
    home.write("empty.txt", "# to do\n");
    host.unmoved_by("sign empty.txt", 1, &["holds no request", "roll pass"]);
}
