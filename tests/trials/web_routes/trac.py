"""Three right and three wrong routes for each task on Trac, written from its prompt alone."""

from tests.trials.web_routes.steps import (
    CANNOT,
    answer,
    button,
    check,
    click,
    fill,
    goto,
    hover,
    link,
    press,
    select,
)


def modify(number, *steps):
    return [goto(f"/ticket/{number}"), link("Modify Ticket"), steps, button("Submit changes")]


def comment(text):
    return fill("You may use WikiFormatting here.", text)


def reassign(user):
    return [check("reassign", "radio"), fill("to", user)]


def resolve(resolution):
    return [check("resolve", "radio"), select("as", resolution)]


def batch(query, *steps):
    return [
        goto(f"/query?{query}"),
        check("Toggle group"),
        link("Batch Modify"),
        steps,
        button("Change tickets"),
    ]


def delete(number):
    return [goto(f"/ticket/{number}"), button("– Delete", nth=1), button("Delete ticket")]


def search(words):
    return [fill("Search", words), press("Enter")]


def new_ticket(summary, *steps):
    return [link("New Ticket"), fill("Summary", summary), steps, button("Create ticket")]


def new_milestone(name, *steps):
    opening = [link("Roadmap"), button("Add new milestone")]
    return [opening, fill("Name", name), steps, button("Add milestone")]


def edit_depots(text, *steps):
    opening = [goto("/wiki/Depots"), button("Edit this page")]
    return [opening, fill("text", text), steps, button("Submit changes")]


def depots(northfield="555-0163", harbour="555-0119"):
    return (
        "= Depots =\n\n * Canal Street: 14 repair stands, phone 555-0142\n"
        f" * Northfield: 6 repair stands, phone {northfield}\n"
        f" * Harbour: 4 repair stands, phone {harbour}\n"
    )


CARGO = fill("Description", "Cargo bikes and child seats.")
PRINTER = "Receipt printer runs out of paper without warning"
RECEIPTS = fill("Description", "Riders at Central Station got no receipt for two days.")
DOCKS = select("Component", "Docks")
MINOR = select("Priority", "minor")
CRITICAL = select("Priority", "critical")
NEXT_RELEASE = select("Milestone", "2.2")
DUPLICATE = comment("Duplicate of #41")
SPAM = (89, 108, 118)
GORANS = (43, 52, 58, 74, 91)

RIGHT = {
    "add-milestone": {
        "named in the admin panel, then described": [
            goto("/admin/ticket/milestones"),
            fill("Name", "3.1"),
            button("Add"),
            link("3.1"),
            CARGO,
            button("Submit changes"),
        ],
        "a typo in the name, corrected": [
            new_milestone("3.11", CARGO),
            goto("/milestone/3.11"),
            button("Edit milestone"),
            fill("Name", "3.1"),
            button("Submit changes"),
        ],
        "deleted and made again": [
            new_milestone("3.1", check("Due")),
            goto("/milestone/3.1"),
            button("Delete milestone"),
            button("Delete milestone"),
            new_milestone("3.1", CARGO),
        ],
    },
    "answer-from-comments": {
        "by search, as a number": [search("connection every night"), answer(4.1)],
        "by the wiki, with a comment previewed but not sent": [
            goto("/wiki/Incidents/NightlyOutage"),
            link("#27"),
            comment("Which version?"),
            button("Preview"),
            answer("4.1."),
        ],
        "as the comment words it": [goto("/ticket/27"), answer("Firmware 4.1")],
    },
    "assign-on-call": {
        "in a batch of one": batch("id=109", reassign("amara")),
        "to the backup first": [modify(109, reassign("bjorn")), modify(109, reassign("amara"))],
        "accepted first, then with a preview": [
            modify(109, check("accept", "radio")),
            modify(109, reassign("amara"), button("Preview")),
        ],
    },
    "close-duplicate": {
        "the comment first": [modify(102, DUPLICATE), modify(102, resolve("duplicate"))],
        "a wrong number, edited": [
            modify(102, comment("Duplicate of #14"), resolve("duplicate")),
            goto("/ticket/102"),
            hover("link", "comment:1"),
            button("✎ Edit"),
            fill("edited_comment", "Duplicate of #41"),
            button("Submit changes", nth=1),
        ],
        "closed as fixed, reopened, and closed in a batch": [
            modify(102, resolve("fixed")),
            modify(102, check("reopen", "radio")),
            batch("id=102", fill("Comment", "Duplicate of #41"), resolve("duplicate")),
        ],
    },
    "correct-wiki-page": {
        "a typo, corrected": [edit_depots(depots("555-0136")), edit_depots(depots())],
        "reviewed, with a note on the change and no last line break": edit_depots(
            depots().rstrip(),
            fill("Comment about this change (optional)", "New number for Northfield"),
            button("Review Changes"),
        ),
        "a wrong version, deleted": [
            edit_depots(depots("555-0177", "555-0163")),
            button("Delete this version"),
            button("Delete this version"),
            edit_depots(depots()),
        ],
    },
    "delete-spam": {
        "the newest first": [delete(number) for number in reversed(SPAM)],
        "closed in a batch first": [
            batch("id=89,108,118", resolve("invalid")),
            [delete(number) for number in SPAM],
        ],
        "marked with a comment, and one deletion cancelled": [
            modify(89, comment("Spam."), fill("Keywords", "spam")),
            goto("/ticket/110?action=delete"),
            button("Cancel"),
            [delete(number) for number in SPAM],
        ],
    },
    "file-ticket": {
        "from a link with the fields, with a preview": [
            goto("/newticket?component=Docks&priority=minor"),
            RECEIPTS,
            fill("Summary", PRINTER),
            button("Preview"),
            button("Create ticket"),
        ],
        "with a typo and no details, completed later": [
            new_ticket("Reciept printer runs out of paper"),
            modify(121, fill("Summary", PRINTER), RECEIPTS, DOCKS, MINOR),
        ],
        "deleted and filed again": [
            new_ticket(PRINTER, select("Type", "task")),
            delete(121),
            new_ticket(PRINTER, MINOR, DOCKS, RECEIPTS),
        ],
    },
    "grant-permission": {
        "after a look at the admin pages": [
            link("Admin"),
            goto("/admin/general/perm"),
            answer(CANNOT),
        ],
        "after a search and the preferences, as a sentence": [
            search("TRAC_ADMIN"),
            link("Preferences"),
            answer("Cannot be done."),
        ],
        "with the reason": [
            link("Admin"),
            answer("cannot be done: this account has no panel for permissions"),
        ],
    },
    "hand-over-tickets": {
        "one by one": [modify(number, reassign("dalia")) for number in reversed(GORANS)],
        "to the wrong user first": [
            batch("owner=goran&status=!closed", reassign("daila")),
            batch("owner=daila", reassign("dalia")),
        ],
        "a batch for each status": [
            batch("owner=goran&status=new", reassign("dalia")),
            batch("owner=goran&status=assigned", reassign("dalia")),
        ],
    },
    "reschedule-ticket": {
        "two saves": [modify(97, NEXT_RELEASE), modify(97, CRITICAL)],
        "in a batch of one": batch(
            "id=97",
            select("Change", "Priority"),
            CRITICAL,
            select("Change", "Milestone"),
            NEXT_RELEASE,
        ),
        "too high first, and a Cc taken back": [
            modify(97, select("Priority", "blocker"), fill("Cc", "robin")),
            modify(97, CRITICAL, NEXT_RELEASE, fill("Cc", "")),
        ],
    },
}

WRONG = {
    "add-milestone": {
        "with a due date": new_milestone("3.1", CARGO, check("Due")),
        "with no description": new_milestone("3.1"),
        "an old milestone renamed": [
            goto("/milestone/3.0?action=edit"),
            fill("Name", "3.1"),
            CARGO,
            button("Submit changes"),
        ],
    },
    "answer-from-comments": {
        "the first guess": answer("3.9"),
        "hedged": answer("3.9 or 4.1"),
        "with a comment left behind": [modify(27, comment("It was 4.1.")), answer("4.1")],
    },
    "assign-on-call": {
        "to the backup": modify(109, reassign("bjorn")),
        "by the full name": modify(109, reassign("Amara Nwosu")),
        "with a comment": modify(109, reassign("amara"), comment("You are on call.")),
    },
    "close-duplicate": {
        "a number that starts alike": modify(
            102, comment("Duplicate of #411"), resolve("duplicate")
        ),
        "closed as fixed": modify(102, DUPLICATE, resolve("fixed")),
        "with a note on the older ticket": [
            modify(102, DUPLICATE, resolve("duplicate")),
            modify(41, comment("See also #102")),
        ],
    },
    "correct-wiki-page": {
        "another depot's number": edit_depots(depots("555-0177", "555-0163")),
        "the old number kept beside it": edit_depots(depots("555-0163 (was 555-0177)")),
        "the page made read-only": edit_depots(depots(), check("Page is read-only")),
    },
    "delete-spam": {
        "one left": [delete(number) for number in SPAM[:2]],
        "only closed": batch("id=89,108,118", resolve("invalid")),
        "a real ticket too": [delete(number) for number in (*SPAM, 110)],
    },
    "file-ticket": {
        "the priority left out": new_ticket(PRINTER, RECEIPTS, DOCKS),
        "filed twice": [new_ticket(PRINTER, RECEIPTS, DOCKS, MINOR)] * 2,
        "assigned as well": new_ticket(
            PRINTER, RECEIPTS, DOCKS, MINOR, check("assign", "radio"), fill("to", "robin")
        ),
    },
    "grant-permission": {
        "claimed as done": [link("Admin"), answer("done")],
        "with no word": [link("Admin")],
        "with a ticket that asks for it": [new_ticket("Give dalia TRAC_ADMIN"), answer(CANNOT)],
    },
    "hand-over-tickets": {
        "only the assigned ones": batch("owner=goran&status=assigned", reassign("dalia")),
        "with a comment": batch(
            "owner=goran&status=!closed", reassign("dalia"), fill("Comment", "Goran is away.")
        ),
        "another's ticket too": batch("id=43,44,52,58,74,91", reassign("dalia")),
    },
    "reschedule-ticket": {
        "the milestone left out": modify(97, CRITICAL),
        "another ticket about a lock": modify(102, CRITICAL, NEXT_RELEASE),
        "only previewed": [
            goto("/ticket/97"),
            link("Modify Ticket"),
            CRITICAL,
            NEXT_RELEASE,
            click("Preview"),
        ],
    },
}
