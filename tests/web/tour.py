"""Every page and sheet, in each state that shows other words."""

from datetime import date, timedelta

from companion.hosting.households import host_link
from tests.people import AWAY

CHECKS = (
    "opening?sets=j r9 r10 / k13 r13 k13",
    "opening?sets=r9 b9 k9",
    "turn?before=r1 r2 r3 b1 k1 o1 / k5 k6",
    "play?table=b5 b6 b7 / r1 k1 o1&rack=b8",
    "play?table=b5 b6 b7&rack=b8&not_opened=y",
    "rack?rack=7 9 j&declared=46",
    "turn?before=b6 b7 b8&after=b6 b7 / b8 r8 k8",
    "turn?edition=runo&before=b5 b6 b7 b8&after=b5 b6 b7 / b8 r8",
    "best-opening?rack=r9 r10 j",
    "best-opening?rack=9 10 j",
    "table?table=b5 b6 b7 r1 k1 o1",
    "play?table=b5 b6 b7 b8&rack=r8 k8",
)
HOUSE_RULES = "wrap=true&scoring=penalties&loss_cap=50&win_bonus=5&blocked=full-racks"


def tour(host, names, title):
    """Fills the host's scorebook with games of these six players, and returns the addresses to visit."""
    big = host.starts("xp", names[:5], title=title, open=True, carried=[120, -30, 0, 0, -90])
    big.play(["", "7 9 j", 3, 140, AWAY])
    big.join(names[5])
    big.record([15, 8, 22, 19, 30, 31], date="2021-02-03")
    big.correct("r2", [15, 8, 22, 19, 30, 8])
    big.play([5, "", "13 13 j j", 9, 1, 2])
    big.remove("r3")
    big.leave(3)
    big.change(house_rules={"loss_cap": 100}, note=title)
    big.undo()
    host.post(f"{big.api}/openings", json={"round": 1, "seat": 0, "sets": "r9 b9 j"})
    big.tap("start")
    over = host.starts("tournament", names[:2], [["", {"unopened": "declined"}]], rounds=1)
    runo = host.starts("runo", names[1:4], [["", None, None], [4, 4, 9]], open=True)
    family = host.starts(
        players=names[:3], playing=[[None] * 3, ["", 5, 6]], target=200, house_rules={"scoring": "penalties"}
    )
    today = date.fromisoformat(family.state["date"])
    for days_ago in (900, 500, 30, 0):
        family.record([1, "", 2], date=str(today - timedelta(days_ago)))
    host.starts(players=[names[0], "Ω"])
    host.submit("/players", leaving=host.player_ids()["Ω"], staying=host.player_ids()[names[1]])
    host.submit("/house-rules", name=title[:50], edition="xp", wrap="true")
    host.submit(f"{host.starts(players=names[:2]).page}/delete")
    host.app.extensions["backups"].back_up()
    with host.app.app_context():
        host_page = f"/host/{host_link()}?new=1"

    parts = "rounds/0 rounds/1 rounds/2 rounds/new rounds/1/correct settings settings/rules players players/names"
    parts += " changes share clock result rematch/new"
    return [
        *("/", "/new", big.page, big.links["watch_url"], over.page, over.links["watch_url"], runo.page, family.page),
        *(f"{big.page}/{part}" for part in parts.split()),
        *(f"{over.page}/rounds/0", f"{runo.page}/clock"),
        *("/offline", "/offline/new"),
        *(f"/check/{check}" for check in CHECKS),
        f"/check/opening?game={big.link}&sets=r9 r10 r11",
        *(f"/rules/classic?{HOUSE_RULES}", "/rules/runo", "/rules/compare", "/print", f"/print?game={big.link}"),
        *("/history", "/history?deleted=1", f"/standings?player={host.player_ids()[names[0]]}", "/players"),
        *("/scorebook", "/house-rules", "/import", "/import/scorebook", "/imports", "/nowhere", host_page),
        *(f"{game.page}/record.html" for game in (big, over, runo, family)),
        *(f"/print/{sheet}/{key}.html" for sheet in ("scoresheet", "rules", "cards") for key in ("tournament", "runo")),
        *(f"/print/rules/sabra-2019.html?{HOUSE_RULES}", "/standings.html?first=2020-01-01"),
        *club_tour(host, names, title),
    ]


def spreadsheets(names, title):
    """Files whose previews show games, two kinds of question, and a refusal."""
    ana, ben, cy = names[:3]
    sheets = (
        f"{title}\n,{ana},{ben},{cy},#\n2024-03-15,21,-8,-13,0\n2024-03-22,-6,30,-24,0\nΣ,15,22,-37\n",
        f"{ana},{ben}\n41,0\n0,12\n",
        f"{cy},{ana},{ben}\n7,0,5\n7,4,0\n",
        f"{ana},{ben}\n45,70\n85,-15\n",
    )
    return [sheet.encode() for sheet in sheets]


def club_tour(host, names, title):
    deleted = host.starts_evening(names, title=title)
    deleted.seat(), host.submit(f"{deleted.page}/delete")
    over = host.starts_evening(names, title=title, in_season=False)
    over.plays(), over.plays(top=4), over.finish()
    finished, result = over.page, f"{over.members}/evenings/{over.page[-32:]}/result"
    evening = host.starts_evening(names, ranking="places", house_rules={"scoring": "penalties"})
    evening.plays()
    evening.seat(top=4)
    host.submit("/club/links", name=title)
    page, members = evening.page, evening.members
    sheets = (f"{members}/evenings/{page[-32:]}/{sheet}.html" for sheet in ("seating", "ranking", "scoresheets"))
    return [
        *(
            page,
            f"{page}/next",
            f"{page}/swap",
            f"/club/new?uid={'a' * 32}",
            "/club/season",
            "/club/members",
            "/club/links",
        ),
        *(finished, result, *(f"{page}/{step}" for step in ("arrive", "leave", "paper/2/1", "format"))),
        *(members, f"{members}/wall", evening.cards()[1], evening.tables(0)[0].page),
        *(*sheets, f"{members}/season.html?best=2", "/club/cards.html"),
    ]
