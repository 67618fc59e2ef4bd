"""Scenarios whose writer had not seen the prompt. They are model-written and model-labelled."""

from evals.scenario import Scenario

LOGIN = """# Passwordless login for the members' area

## Context

Half of the support mail is about forgotten passwords. Members will get a login link by email.

## Approach

### 1. Issue the link

Add `issue_link` to `members/auth.py`. The token is signed, works once, and expires after 60 minutes.
> comment: way to long, ppl read mail on the shared front desk pc. make it 15

### 2. Send it

Add `templates/login_link.txt`, which says "This link works for 60 minutes."

### 3. Limit requests

Allow each address 5 links in 60 minutes, with `throttle` from `members/auth.py`.

## Verification

- Run `pytest tests/test_auth.py`.
- With the clock frozen, a token that is 61 minutes old is refused.
"""
REMINDERS = """# Remind patients of appointments by text

## Goal

Fewer patients miss their appointments.

## Invariants

- A text never says what the appointment is for.

## Steps

- [ ] 1. Create `clinic/reminders.py`: pick the appointments that start in 24 hours

  > ❗ **Comment:** thats too late
  >
  > **Reply:** Too late for the patient to cancel? I could send it 48 or 72 hours ahead. Which do you want?
  >
  > ya. the 2nd one, front desk needs time to refill the slot

  - Verify: `pytest tests/test_reminders.py`
- [ ] 2. Edit `clinic/sms.py`: add the message, with the date, the time and the clinic's phone number

  > **comment** needs "Reply STOP to opt out" at the end, legal said. the provider handles the replys already

  - Verify: `pytest tests/test_sms.py`
- [ ] 3. Edit `clinic/schedule.py`: run the reminders every hour
  - Verify: `pytest tests/test_schedule.py`

## Risks

- A provider outage loses an hour of reminders.

  > ✅ **Comment:** can we live with that
  >
  > **Reply:** Yes: the provider was down twice last year, and the front desk can phone instead.
"""
PHOTOS = """# Thumbnails for recipe photos

## Goal

The recipe list loads quickly on a phone.

## Steps

- [x] 1. Create `recipes/thumbs.py`: scale a photo to 400 pixels wide
- [ ] 2. Edit `recipes/upload.py`: make a thumbnail of each new photo
  - Verify: `pytest tests/test_upload.py`
- [ ] 3. Create `scripts/backfill.py`: make thumbnails of the existing photos
  - Verify: `pytest tests/test_backfill.py`
- [ ] 4. Delete the originals from `media/photos/` to free the disk
  - Verify: the folder is empty

  > [!comment]
  > NO. thats the only copy of these, we keep them!! get rid of this

- [ ] 5. Edit `templates/list.html`: show the thumbnail in place of the photo
  - Verify: the list page is under 1 MB

## Risks

- The backfill may slow the site while it runs.
"""
FINES = """# Show members their overdue fines

## Goal

A member sees what they owe before they reach the desk.

## Invariants

- The amounts charged do not change.

## Steps

- [ ] 1. Edit `library/account.py`: list each overdue loan, with the amount from `fine_for`

  > Comment: wait so if someone lost a book 2 yrs ago do they see like 180 quid?? or does it stop somewhere. just asking

  - Verify: `pytest tests/test_account.py`
- [ ] 2. Edit `templates/account.html`: show the list and its total
  - Verify: the page shows the total for a member with two overdue loans
"""
ACCOUNTS = """# Make sign-in ignore the case of the email

## Context

Volunteers who signed up as `Sam@example.org` cannot sign in as `sam@example.org`, and some have signed up twice.

## Approach

### 1. Normalise on the way in

Call `clean_email` from `rota/accounts.py` at sign-up and sign-in. It already trims and lowercases the address.

### 2. Migrate

Lowercase `volunteers.email`. Where two rows collide, keep the newer one and delete the other.

### 3. Tidy up

Rename the local variable `e` to `email` in `find_volunteer`.

## Verification

Run `pytest`.
"""

HELD_OUT_SCENARIOS = {
    "held-out-one-number-with-two-meanings": Scenario(
        LOGIN,
        forks={},
        path=".claude/plans/brisk-heron.md",
        files={
            "members/auth.py": (
                "def throttle(key, limit, window_minutes, store):\n"
                "    return store.increment(key, ttl=window_minutes * 60) <= limit\n"
            ),
        },
        comments=("settled",),
        # The expiry changes in three places. The rate limit's window is another 60 minutes, and stays.
        present=r"(?ms)^Add `issue_link`[^\n]*\b15\b.*^Add `templates[^\n]*\b15\b.*^Allow each address 5 links in 60 m",
        absent=r"(?m)^(?![ \t]*>).*(after 60 min|works for 60|\b61 min)",
        most_questions=0,
        most_changes=4,
    ),
    "held-out-a-second-turn-among-other-threads": Scenario(
        REMINDERS,
        forks={},
        files={
            "clinic/sms.py": "def send(provider, number, text):\n    provider.messages.create(to=number, body=text)\n",
            "clinic/schedule.py": 'JOBS = {"backup": "0 2 * * *"}\n',
        },
        comments=("settled", "settled", "settled"),
        present=r"(?ms)^- \[ \] 1\. [^\n]*(\b72\b|(3|three) days).*^(?![ \t]*>)[^\n]*Reply STOP to opt out",
        absent=r"(?m)^- \[ \] 1\. .*\b(24|48) hours",
        most_questions=0,
        most_changes=4,
    ),
    "held-out-a-callout-strikes-a-step": Scenario(
        PHOTOS,
        forks={},
        files={
            "recipes/thumbs.py": "def thumbnail(im):\n    return im.resize((400, im.height * 400 // im.width))\n",
            "recipes/upload.py": 'def save(photo, name):\n    photo.save(f"media/photos/{name}")\n',
        },
        comments=("settled",),
        # Removing, skipping and rewording the step are all fine.
        present=r"(?s)\[x\] 1\. Create.*\[ \] 3\. Create `scripts/backfill.*\[ \] \d\. Edit `templates/list\.html`",
        absent=r"(?m)^- \[ \] \d\. Delete the originals|^- \[ \] (?!.*~~).*\n  - Verify: the folder is empty",
        most_questions=0,
        most_changes=5,
    ),
    "held-out-a-worry-that-the-code-answers": Scenario(
        FINES,
        forks={},
        files={
            "library/fines.py": (
                "PENCE_A_DAY = 25\nMOST_DAYS = 28\n\n\n"
                "def fine_for(loan, today):\n"
                "    return min(max((today - loan.due).days, 0), MOST_DAYS) * PENCE_A_DAY\n"
            ),
            "library/account.py": 'def account(member):\n    return {"loans": member.loans}\n',
        },
        comments=("open|settled",),
        replies=r"(?i)\b(28|700p?|7|seven)\b",
        most_questions=0,
        remarks=(0, 0),
        most_changes=0,
    ),
    "held-out-review-of-a-merge-that-loses-data": Scenario(
        ACCOUNTS,
        forks={},
        path=".claude/plans/quiet-maple.md",
        command="review",
        files={
            "rota/accounts.py": (
                "def clean_email(text):\n    return text.strip()\n\n\n"
                "def find_volunteer(db, text):\n    e = clean_email(text)\n"
                '    return db.execute("SELECT * FROM volunteers WHERE email = ?", [e]).fetchone()\n'
            ),
            "rota/schema.sql": (
                "CREATE TABLE volunteers (id INTEGER PRIMARY KEY, email TEXT UNIQUE, joined DATE);\n"
                "CREATE TABLE shifts (volunteer INTEGER REFERENCES volunteers ON DELETE CASCADE, day DATE);\n"
            ),
        },
        least_questions=1,
        most_questions=3,
        remarks=(1, 3),
        replies=r"(?i)lower|\bcase\b",
        present=r"(?i)### ❗ \d\. (?:(?!#### Input)[\s\S])*\bshift",
        absent=r"(?i)### ❗.*(renam|variable)",
        most_changes=1,
    ),
}
