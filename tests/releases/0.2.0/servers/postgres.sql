--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: accounts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.accounts (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key text NOT NULL,
    password_hash text NOT NULL,
    created_ms bigint NOT NULL,
    muted_until_ms bigint DEFAULT 0 NOT NULL,
    banned_until_ms bigint DEFAULT 0 NOT NULL,
    ban_reason text DEFAULT ''::text NOT NULL,
    is_test boolean DEFAULT false NOT NULL,
    has_skeletons boolean DEFAULT false NOT NULL
);


--
-- Name: admin_log; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.admin_log (
    line bigint NOT NULL,
    at_ms bigint NOT NULL,
    operator text NOT NULL,
    action text NOT NULL,
    target text NOT NULL,
    details text NOT NULL
);


--
-- Name: admin_log_line_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.admin_log ALTER COLUMN line ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.admin_log_line_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: admission; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.admission (
    registration bigint NOT NULL,
    maintenance_ms bigint,
    maintenance_message text NOT NULL
);


--
-- Name: characters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.characters (
    id bigint NOT NULL,
    account bigint NOT NULL,
    world text NOT NULL,
    land text NOT NULL,
    x real,
    z real,
    yaw real,
    epoch bigint DEFAULT 0 NOT NULL,
    sequence bigint DEFAULT 0 NOT NULL,
    holder text,
    claim bigint,
    login bigint DEFAULT 0 NOT NULL,
    origin_land text,
    origin_x real,
    origin_z real,
    origin_yaw real,
    ticket_hash bytea,
    ticket_zone text,
    ticket_expires_ms bigint,
    vitals bytea,
    sheet bytea,
    progress bytea,
    incarnation text,
    experience bigint DEFAULT 0 NOT NULL,
    boss_kills bigint DEFAULT 0 NOT NULL,
    is_ranked boolean,
    left_zone text
)
WITH (fillfactor='70');


--
-- Name: clock; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.clock AS
 SELECT ((EXTRACT(epoch FROM clock_timestamp()) * (1000)::numeric))::bigint AS now_ms;


--
-- Name: compatibility; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.compatibility (
    oldest_server bigint NOT NULL
);


--
-- Name: friends; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.friends (
    who bigint NOT NULL,
    friend bigint NOT NULL
);


--
-- Name: ignores; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ignores (
    account bigint NOT NULL,
    ignored bigint NOT NULL
);


--
-- Name: upgrade; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.upgrade (
    incarnation text NOT NULL,
    restored_ms bigint
);


--
-- Name: incarnation; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.incarnation AS
 SELECT concat_ws('/'::text, (pg_control_system()).system_identifier, GREATEST((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline), pg_database.oid, compatibility.tableoid, compatibility.xmin) AS id,
    ( SELECT upgrade.incarnation
           FROM public.upgrade) AS first_id,
    GREATEST(((EXTRACT(epoch FROM pg_postmaster_start_time()) * (1000)::numeric))::bigint, ( SELECT upgrade.restored_ms
           FROM public.upgrade)) AS unbroken_since_ms
   FROM pg_database,
    public.compatibility
  WHERE (pg_database.datname = current_database());


--
-- Name: invitations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.invitations (
    host bigint NOT NULL,
    guest bigint NOT NULL,
    kind bigint NOT NULL,
    made_ms bigint NOT NULL,
    lapses_ms bigint NOT NULL
);


--
-- Name: ledger; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.ledger (
    who bigint NOT NULL,
    line bigint NOT NULL,
    at_ms bigint NOT NULL,
    reason text NOT NULL,
    zone text,
    entry bytea NOT NULL
);


--
-- Name: maps; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.maps (
    id bigint NOT NULL,
    world text NOT NULL,
    land text NOT NULL,
    seed bigint NOT NULL,
    is_dungeon boolean DEFAULT false NOT NULL,
    is_copy boolean DEFAULT false NOT NULL
);


--
-- Name: members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.members (
    who bigint NOT NULL,
    kind bigint NOT NULL,
    group_id bigint NOT NULL,
    member_rank bigint NOT NULL,
    seniority bigint NOT NULL,
    seen_ms bigint NOT NULL
);


--
-- Name: milestones; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.milestones (
    copy_id bigint NOT NULL,
    milestone bigint NOT NULL,
    who bigint NOT NULL,
    at_ms bigint NOT NULL
);


--
-- Name: name_skeletons; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.name_skeletons (
    skeleton text NOT NULL,
    name text NOT NULL,
    account bigint
);


--
-- Name: objects; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.objects (
    id bigint NOT NULL,
    item bigint NOT NULL,
    count bigint NOT NULL,
    owner bigint,
    container bigint,
    map bigint,
    slot bigint,
    x real,
    z real,
    fixed boolean DEFAULT false NOT NULL,
    due_ms bigint,
    left_by bigint,
    stats bytea,
    reserved_for bigint,
    reserved_until_ms bigint,
    CONSTRAINT objects_count_check CHECK ((count > 0)),
    CONSTRAINT one_parent CHECK ((((((owner IS NOT NULL))::integer + ((container IS NOT NULL))::integer) + ((map IS NOT NULL))::integer) = 1))
);


--
-- Name: places; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.places (
    owner bigint NOT NULL,
    land text NOT NULL,
    zone text NOT NULL,
    copy_id bigint,
    lapses_ms bigint NOT NULL
);


--
-- Name: player_groups; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.player_groups (
    id bigint NOT NULL,
    kind bigint NOT NULL,
    world text NOT NULL,
    name text DEFAULT ''::text NOT NULL,
    tag text DEFAULT ''::text NOT NULL,
    message text DEFAULT ''::text NOT NULL,
    name_key text,
    skeleton text
);


--
-- Name: queue; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.queue (
    waiter bigint NOT NULL,
    world text NOT NULL,
    land text NOT NULL,
    joined_ms bigint NOT NULL,
    lapses_ms bigint NOT NULL
);


--
-- Name: registration_codes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.registration_codes (
    code_hash bytea NOT NULL,
    lapses_ms bigint NOT NULL
);


--
-- Name: retired_gold; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.retired_gold (
    made bigint NOT NULL,
    spent bigint NOT NULL
);


--
-- Name: servers; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.servers (
    id bigint NOT NULL,
    role text NOT NULL,
    name text NOT NULL,
    host text NOT NULL,
    pid bigint NOT NULL,
    secrets text NOT NULL,
    is_member boolean NOT NULL,
    since_ms bigint NOT NULL,
    lapses_ms bigint NOT NULL
);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    login bigint NOT NULL,
    token_hash bytea NOT NULL,
    account bigint NOT NULL,
    expires_ms bigint NOT NULL
);


--
-- Name: sessions_login_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.sessions ALTER COLUMN login ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.sessions_login_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: stumps; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.stumps (
    map bigint NOT NULL,
    tree bigint NOT NULL,
    regrows_ms bigint NOT NULL
);


--
-- Name: worlds; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.worlds (
    name_key text NOT NULL,
    name text NOT NULL,
    seed bigint NOT NULL,
    lands text NOT NULL
);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	characters	2026-12-31 22:09:58.572198+00	t	\\xf2956cd33a461c3a29185f546f6262f18069961ff93a484717620b1cedf7d5d03a73cb37cf670267b4bab9aa9b5b20d0	23276611
2	vitals	2026-12-31 22:09:58.618092+00	t	\\x9fce3b1f9e916255c81b067871edbbd1f7312409980ae72d0d96e3f46115edb5158d6e7f0efc865543a5c83cdba5ab17	1056905
3	objects	2026-12-31 22:09:58.625089+00	t	\\xeb72c8f4611709c134635027fafdd84265172752ecd2398bdbcaa4db5e599b8904226151cd8f41eff5439c0c172e46e2	16752063
4	people	2026-12-31 22:09:58.645066+00	t	\\x563006df3907812061f146077aab3014337084300bbb6b1a66bbe613699201cbe3af8114d875ef134df1353522f82523	3957464
5	queue	2026-12-31 22:09:58.650934+00	t	\\xab0c6571f25dbc29ccfe00254bc6747a1bb796ec89fe43e52340bbb2dd4aa8286c4d4e7e6edce10c71784e5de88bc9a8	5698287
6	test accounts	2026-12-31 22:09:58.659128+00	t	\\xb918b11232ba51ca12e5cf7c5549834a749dde91d357ff3c17a727dc47d533a8270e6960d396a61d272cf8ecaa73a134	1712365
7	sheets and ledger	2026-12-31 22:09:58.664973+00	t	\\xb8cf95534636c0005884990817ae27897fa1c12e610e65048019c54b0d996386e7d6e34da5906c4e54f4fa5655560983	6517588
8	incarnations	2026-12-31 22:09:58.674127+00	t	\\x89029bde81707f3caf7d456a81b14a3994e8d8b5ffbca379b31f8ca5fdcbbf6ba395dffffe6a5afcb9c02a405f123574	4488488
9	servers names and litter	2026-12-31 22:09:58.681392+00	t	\\xfe0744af1c17ddede0ff592796ac7f0daf545a72a6860c5aa823bc87ba051fcdb91ba0edcbe88ff12471e3abe63c3c40	10900359
10	gear and loot	2026-12-31 22:09:58.695114+00	t	\\x4d93eb36ce0905f99383ec8e693718e5ef633b0d085fb9d1becca068b0d3bc89dd015c867f68149fc12d51840866620d	2594350
11	rankings and gold	2026-12-31 22:09:58.700187+00	t	\\x92e244bc976ca99a5351017de35912b292ec4f33864fd85ef6fda1d620b3dbf2b63f13632b68be2372219b46abaa733a	8398947
12	groups and copies	2026-12-31 22:09:58.711392+00	t	\\x696a40f25cef488580afe9c5615f04de5fcbbb93b795c96a84d558f6302263dcc57ce3b4781cdbf6dd221ced127b7b9d	19478634
13	admission and admin log	2026-12-31 22:09:58.742029+00	t	\\x153c5e91c2521dfacfadca85107e4cd74f01f3fdb4a8875ce478bbfc77546dd8c7332e1f3ca6d7d386b72425c15bb2a1	7151692
\.


--
-- Data for Name: accounts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.accounts (id, name, name_key, password_hash, created_ms, muted_until_ms, banned_until_ms, ban_reason, is_test, has_skeletons) FROM stdin;
7498542934682925923	Bob	bob	$argon2id$v=19$m=19456,t=2,p=1$nmiNrpkI7rMgB5w/uBR5IA$381Bqb+lPnlux5qfzWOn1CTwxwcIsCIh8fG/o9C9NX8	1798754999573	4952355005669	0		f	t
4881859716300029538	Mallory	mallory	$argon2id$v=19$m=19456,t=2,p=1$zVfgG2CUnWcbo3QnHEKH/Q$UC1tXSE4bN3vXYF3Ja3iG+LzN+wyqOpmaJXkUj+CtyE	1798755005791	0	4952355005910	cheating	f	t
5834262686924904950	Zoë	zoë	$argon2id$v=19$m=19456,t=2,p=1$XYibHla3i4c+xxU6lLGeaQ$goPuCb+0/nON9X2VLSQThPhiYXkCFj5LY1+5PybwyXk	1798755006002	0	0		f	t
2757684966807957975	Finn	finn	$argon2id$v=19$m=19456,t=2,p=1$KH73sYGUSqbFk9+ALRPFBw$mH3imH+wI+E+TBGFVJBUtQG6+frv7udJHttgunMjmTg	1798755013115	0	0		f	t
6454796458761936899	Erin	erin	$argon2id$v=19$m=19456,t=2,p=1$sUFrpIbs5ww6GKGfCCfjkQ$Qvm1eBkT2KNi3+q9h7h4A064pVqH+JhFtNy4R9dOAk4	1798755012435	0	0		f	t
5835778074479278001	Dave	dave	$argon2id$v=19$m=19456,t=2,p=1$/CdQ9rVWV11RpVsL8XnbRQ$uwXEnUwSzS+jETgf8JmlidU1OKGeif32DZamJiABELA	1798755020172	0	0		f	t
\.


--
-- Data for Name: admin_log; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.admin_log (line, at_ms, operator, action, target, details) FROM stdin;
1	1798755005689	unknown@vm	mute	Bob	for good
2	1798755005925	unknown@vm	ban	Mallory	for good: cheating
3	1798755006761	unknown@vm	give	Zoë	1 of item 3
4	1798755006942	unknown@vm	give	Zoë	1 of item 3
5	1798755007113	unknown@vm	give	Zoë	1 of item 2
6	1798755007272	unknown@vm	give	Zoë	1 of item 5
7	1798755007422	unknown@vm	give	Zoë	1 of item 6
8	1798755013839	unknown@vm	grant	Erin	2000 gold, level 5
\.


--
-- Data for Name: admission; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.admission (registration, maintenance_ms, maintenance_message) FROM stdin;
1	\N	
\.


--
-- Data for Name: characters; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.characters (id, account, world, land, x, z, yaw, epoch, sequence, holder, claim, login, origin_land, origin_x, origin_z, origin_yaw, ticket_hash, ticket_zone, ticket_expires_ms, vitals, sheet, progress, incarnation, experience, boss_kills, is_ranked, left_zone) FROM stdin;
968428722105960440	2757684966807957975	ember	Meadows	-0.8452724	0.07426042	3.1415927	2	0	\N	\N	10	\N	\N	\N	\N	\N	\N	\N	\\x	\N	\\x080112120a0e7365656e2e6d6561646f77732e30100e12120a0e7365656e2e6d6561646f77732e31100e12170a1077617973746f6e652e76696c6c61676510f683e80f	7725593887195381773/1/5/16392/725	0	0	t	ember-meadows-c12b05fa
832241479790329196	6454796458761936899	ember	Meadows	-4.007601	-4.0058727	4.0550785	2	0	\N	\N	8	\N	\N	\N	\N	\N	\N	\N	\\x08e80742021025	\\x080112090a04676f6c6410e21e120e0a09676f6c642e6d61646510a01f120e0a0a676f6c642e7370656e74103e120f0a0b6c656173745f6c6576656c100a120d0a056c6f6f6b7310e28483c01412120a0e71756573742e312e616374697665100212110a0d71756573742e312e67696674731002120b0a07736b696c6c2e311002	\\x080112090a056261722e30100212120a0e7365656e2e6d6561646f77732e30100e12120a0e7365656e2e6d6561646f77732e31101e12170a1077617973746f6e652e76696c6c61676510f683e80f	7725593887195381773/1/5/16392/725	1000	0	t	ember-meadows-c12b05fa
2375365165723425753	7498542934682925923	ember	Mire	2.6185834	-11.463906	2.0805573	4	0	\N	\N	2	\N	\N	\N	\N	\N	\N	\N	\\x	\N	\\x080112120a0e7365656e2e6d6561646f77732e30100612120a0e7365656e2e6d6561646f77732e31101e120f0a0b7365656e2e6d6972652e30100212100a0b7365656e2e6d6972652e31108402	7725593887195381773/1/5/16392/725	0	0	t	ember-mire-5bb9a6ab
244688755808908610	5834262686924904950	ember	Ashlands	0.028186122	-12.999867	3.1321971	6	0	\N	\N	6	\N	\N	\N	\N	\N	\N	\N	\\x089601	\N	\\x080112130a0f7365656e2e6173686c616e64732e30100a12130a0f7365656e2e6173686c616e64732e31100612120a0e7365656e2e6d6561646f77732e30100e12120a0e7365656e2e6d6561646f77732e31100e12170a1077617973746f6e652e6f7574706f737410f883e80f12170a1077617973746f6e652e76696c6c61676510f683e80f	7725593887195381773/1/5/16392/725	150	0	t	ember-ashlands-b18f364f
1756290007973418993	5835778074479278001	ember	Meadows	0	0	\N	1	1	ember-meadows-c12b05fa	-1567172161615547258	12	\N	\N	\N	\N	\N	\N	\N	\N	\N	\N	7725593887195381773/1/5/16392/725	0	0	t	\N
\.


--
-- Data for Name: compatibility; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.compatibility (oldest_server) FROM stdin;
1
\.


--
-- Data for Name: friends; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.friends (who, friend) FROM stdin;
968428722105960440	832241479790329196
832241479790329196	968428722105960440
\.


--
-- Data for Name: ignores; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ignores (account, ignored) FROM stdin;
5834262686924904950	4881859716300029538
\.


--
-- Data for Name: invitations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.invitations (host, guest, kind, made_ms, lapses_ms) FROM stdin;
\.


--
-- Data for Name: ledger; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.ledger (who, line, at_ms, reason, zone, entry) FROM stdin;
244688755808908610	1	1798755006738	gift	\N	\\x120d08a3c4aa86d489a30610031802
244688755808908610	2	1798755006906	gift	\N	\\x120d08d494f89fc4acdc0110031802
244688755808908610	3	1798755007086	gift	\N	\\x120d08f8e9a7edc080df0410021802
244688755808908610	4	1798755007248	gift	\N	\\x120d08c7e9e28da1e2ad0410051802
244688755808908610	5	1798755007389	gift	\N	\\x120d08e896cfa9a6b78c0d10061802
244688755808908610	6	1798755009026	move	ember-meadows-c12b05fa	\\x120f08e896cfa9a6b78c0d100618012002
832241479790329196	1	1798755013806	grant	\N	\\x1a090a04676f6c6410a01f1a0e0a09676f6c642e6d61646510a01f1a0f0a0b6c656173745f6c6576656c100a
832241479790329196	2	1798755013874	looks	ember-meadows-c12b05fa	\\x1a0d0a056c6f6f6b7310e28483c014
832241479790329196	3	1798755013883	accept	ember-meadows-c12b05fa	\\x120d08a490fa9ddfc18506100a1802120d08e690efa188f4a20f10031802120d08beba98b7c5adf50f100218061a120a0e71756573742e312e61637469766510021a110a0d71756573742e312e67696674731002
832241479790329196	4	1798755015904	learn	ember-meadows-c12b05fa	\\x1a0b0a07736b696c6c2e311002
832241479790329196	5	1798755015909	buy	ember-meadows-c12b05fa	\\x120e08fbe895caaf95b10e10d20f18021a080a04676f6c64101f1a0e0a0a676f6c642e7370656e741020
832241479790329196	6	1798755015921	buy	ember-meadows-c12b05fa	\\x120d08e89f8bbf84a5bd0b100118021a080a04676f6c64101d1a0e0a0a676f6c642e7370656e74101e
\.


--
-- Data for Name: maps; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.maps (id, world, land, seed, is_dungeon, is_copy) FROM stdin;
412118889976087506	ember	barrow	1141908996	t	f
1365690877374581317	ember	meadows	3511787434	f	f
146007004367821719	ember	ashlands	2617173826	f	f
5187796061334127068	ember	mire	1363719865	f	f
\.


--
-- Data for Name: members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.members (who, kind, group_id, member_rank, seniority, seen_ms) FROM stdin;
832241479790329196	2	3725606662952941227	3	1	1798755019719
832241479790329196	1	8857745485974740397	3	1	1798755019790
968428722105960440	1	8857745485974740397	1	2	1798755019791
\.


--
-- Data for Name: milestones; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.milestones (copy_id, milestone, who, at_ms) FROM stdin;
\.


--
-- Data for Name: name_skeletons; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.name_skeletons (skeleton, name, account) FROM stdin;
banker	Banker	\N
farrner	Farmer	\N
ferryrnan	Ferryman	\N
guide	Guide	\N
herbalist	Herbalist	\N
herrnit	Hermit	\N
lookout	Lookout	\N
pedlar	Pedlar	\N
prospector	Prospector	\N
quarterrnaster	Quartermaster	\N
rniller	Miller	\N
srnith	Smith	\N
storyteller	Storyteller	\N
trainer	Trainer	\N
warden	Warden	\N
bob	Bob	7498542934682925923
rnallory	Mallory	4881859716300029538
zoë	Zoë	5834262686924904950
erin	Erin	6454796458761936899
finn	Finn	2757684966807957975
dave	Dave	5835778074479278001
\.


--
-- Data for Name: objects; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.objects (id, item, count, owner, container, map, slot, x, z, fixed, due_ms, left_by, stats, reserved_for, reserved_until_ms) FROM stdin;
1797720563042398	12	1	\N	\N	1365690877374581317	\N	101.21384	-103.68923	t	\N	\N	\N	\N	\N
3170656793045061	2	2	\N	1797720563042398	\N	0	\N	\N	f	\N	\N	\N	\N	\N
4682953449812826	4	1	\N	1797720563042398	\N	2	\N	\N	f	\N	\N	\N	\N	\N
4700590902920191	3	1	\N	1797720563042398	\N	1	\N	\N	f	\N	\N	\N	\N	\N
2704665668119611	12	1	\N	\N	1365690877374581317	\N	86.48194	11.0033865	t	\N	\N	\N	\N	\N
4717516269838570	2	2	\N	2704665668119611	\N	0	\N	\N	f	\N	\N	\N	\N	\N
7358513173134310	4	1	\N	2704665668119611	\N	2	\N	\N	f	\N	\N	\N	\N	\N
8846315284670507	3	1	\N	2704665668119611	\N	1	\N	\N	f	\N	\N	\N	\N	\N
3021548022723568	12	1	\N	\N	1365690877374581317	\N	-104.096436	-83.411354	t	\N	\N	\N	\N	\N
102602348179849	2	2	\N	3021548022723568	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5805014840403859	3	1	\N	3021548022723568	\N	1	\N	\N	f	\N	\N	\N	\N	\N
8149781128628332	4	1	\N	3021548022723568	\N	2	\N	\N	f	\N	\N	\N	\N	\N
4350595886878369	12	1	\N	\N	1365690877374581317	\N	106.064964	-98.69997	t	\N	\N	\N	\N	\N
102390706411989	4	1	\N	4350595886878369	\N	2	\N	\N	f	\N	\N	\N	\N	\N
2527941616008183	3	1	\N	4350595886878369	\N	1	\N	\N	f	\N	\N	\N	\N	\N
3450107230975246	2	2	\N	4350595886878369	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5277698446022017	10	1	\N	5088170326193182	\N	2	\N	\N	f	\N	\N	\N	\N	\N
5647935326435485	3	1	\N	5088170326193182	\N	1	\N	\N	f	\N	\N	\N	\N	\N
7330110955996488	2	3	\N	5088170326193182	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5147543886885631	12	1	\N	\N	1365690877374581317	\N	-123.05098	-15.392496	t	\N	\N	\N	\N	\N
1716326469211107	4	1	\N	5147543886885631	\N	2	\N	\N	f	\N	\N	\N	\N	\N
6818914251775047	3	1	\N	5147543886885631	\N	1	\N	\N	f	\N	\N	\N	\N	\N
7768720474083222	2	2	\N	5147543886885631	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5896288929353021	12	1	\N	\N	1365690877374581317	\N	-27.486973	-37.473255	t	\N	\N	\N	\N	\N
3590962132252247	4	1	\N	5896288929353021	\N	2	\N	\N	f	\N	\N	\N	\N	\N
4090122393551108	3	1	\N	5896288929353021	\N	1	\N	\N	f	\N	\N	\N	\N	\N
5719185914690819	2	2	\N	5896288929353021	\N	0	\N	\N	f	\N	\N	\N	\N	\N
6644673022152586	12	1	\N	\N	1365690877374581317	\N	-30.011938	-3.1943321	t	\N	\N	\N	\N	\N
4338173192931026	4	1	\N	6644673022152586	\N	2	\N	\N	f	\N	\N	\N	\N	\N
5537591939439395	3	1	\N	6644673022152586	\N	1	\N	\N	f	\N	\N	\N	\N	\N
8726739593737468	2	2	\N	6644673022152586	\N	0	\N	\N	f	\N	\N	\N	\N	\N
8683191872285377	12	1	\N	\N	1365690877374581317	\N	-87.8426	-95.65856	t	\N	\N	\N	\N	\N
542350966864455	2	2	\N	8683191872285377	\N	0	\N	\N	f	\N	\N	\N	\N	\N
3529200849931564	4	1	\N	8683191872285377	\N	2	\N	\N	f	\N	\N	\N	\N	\N
8945147518111358	3	1	\N	8683191872285377	\N	1	\N	\N	f	\N	\N	\N	\N	\N
2284031098946718	12	1	\N	\N	146007004367821719	\N	-56.232304	-155.79172	t	\N	\N	\N	\N	\N
1747123851427004	2	3	\N	2284031098946718	\N	0	\N	\N	f	\N	\N	\N	\N	\N
4970237574069588	6	1	\N	2284031098946718	\N	2	\N	\N	f	\N	\N	\N	\N	\N
7531592307600096	10	1	\N	2284031098946718	\N	1	\N	\N	f	\N	\N	\N	\N	\N
4340264550823324	12	1	\N	\N	146007004367821719	\N	-21.081207	-39.834297	t	\N	\N	\N	\N	\N
1943951068482509	6	1	\N	4340264550823324	\N	2	\N	\N	f	\N	\N	\N	\N	\N
7048556401067902	2	3	\N	4340264550823324	\N	0	\N	\N	f	\N	\N	\N	\N	\N
7546309190493774	10	1	\N	4340264550823324	\N	1	\N	\N	f	\N	\N	\N	\N	\N
5677667473226747	12	1	\N	\N	146007004367821719	\N	5.884351	-79.56444	t	\N	\N	\N	\N	\N
3701386490026192	10	1	\N	5677667473226747	\N	1	\N	\N	f	\N	\N	\N	\N	\N
4494696625677962	6	1	\N	5677667473226747	\N	2	\N	\N	f	\N	\N	\N	\N	\N
5627065671118950	2	3	\N	5677667473226747	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5804140610670537	12	1	\N	\N	146007004367821719	\N	59.777714	18.189709	t	\N	\N	\N	\N	\N
2881247056884487	10	1	\N	5804140610670537	\N	1	\N	\N	f	\N	\N	\N	\N	\N
3620224190189389	2	3	\N	5804140610670537	\N	0	\N	\N	f	\N	\N	\N	\N	\N
4906304289821885	6	1	\N	5804140610670537	\N	2	\N	\N	f	\N	\N	\N	\N	\N
6630539034615031	12	1	\N	\N	146007004367821719	\N	4.8594837	88.06069	t	\N	\N	\N	\N	\N
4040264905153974	2	3	\N	6630539034615031	\N	0	\N	\N	f	\N	\N	\N	\N	\N
8222153056927146	10	1	\N	6630539034615031	\N	1	\N	\N	f	\N	\N	\N	\N	\N
8523116769390549	6	1	\N	6630539034615031	\N	2	\N	\N	f	\N	\N	\N	\N	\N
7628047070800869	12	1	\N	\N	146007004367821719	\N	-54.632874	75.79927	t	\N	\N	\N	\N	\N
3704437432860612	6	1	\N	7628047070800869	\N	2	\N	\N	f	\N	\N	\N	\N	\N
5010476972044591	10	1	\N	7628047070800869	\N	1	\N	\N	f	\N	\N	\N	\N	\N
5032177541860482	2	3	\N	7628047070800869	\N	0	\N	\N	f	\N	\N	\N	\N	\N
8116600618487351	12	1	\N	\N	146007004367821719	\N	29.87512	128.9283	t	\N	\N	\N	\N	\N
5185181282301841	6	1	\N	8116600618487351	\N	2	\N	\N	f	\N	\N	\N	\N	\N
5772928748132691	2	3	\N	8116600618487351	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5884094292334856	10	1	\N	8116600618487351	\N	1	\N	\N	f	\N	\N	\N	\N	\N
8500320272160191	12	1	\N	\N	146007004367821719	\N	15.699968	-63.95096	t	\N	\N	\N	\N	\N
2643983194562918	10	1	\N	8500320272160191	\N	1	\N	\N	f	\N	\N	\N	\N	\N
4471359470152725	2	3	\N	8500320272160191	\N	0	\N	\N	f	\N	\N	\N	\N	\N
6563593612130248	6	1	\N	8500320272160191	\N	2	\N	\N	f	\N	\N	\N	\N	\N
186278793813813	12	1	\N	\N	5187796061334127068	\N	5.3152385	-37.386948	t	\N	\N	\N	\N	\N
947309623522414	2	3	\N	186278793813813	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5022010052123245	7	1	\N	186278793813813	\N	1	\N	\N	f	\N	\N	\N	\N	\N
758242374538342	12	1	\N	\N	5187796061334127068	\N	-4.338048	-33.429405	t	\N	\N	\N	\N	\N
118517272969358	2	3	\N	758242374538342	\N	0	\N	\N	f	\N	\N	\N	\N	\N
3615729424664297	7	1	\N	758242374538342	\N	1	\N	\N	f	\N	\N	\N	\N	\N
2683996450269338	12	1	\N	\N	5187796061334127068	\N	-0.056859896	49.424747	t	\N	\N	\N	\N	\N
437538724328308	2	3	\N	2683996450269338	\N	0	\N	\N	f	\N	\N	\N	\N	\N
937152293315196	7	1	\N	2683996450269338	\N	1	\N	\N	f	\N	\N	\N	\N	\N
4581275068542659	12	1	\N	\N	5187796061334127068	\N	-100.668274	66.19471	t	\N	\N	\N	\N	\N
1982331811811258	7	1	\N	4581275068542659	\N	1	\N	\N	f	\N	\N	\N	\N	\N
3037424241505545	2	3	\N	4581275068542659	\N	0	\N	\N	f	\N	\N	\N	\N	\N
4619346764110235	12	1	\N	\N	5187796061334127068	\N	70	-10	t	\N	\N	\N	\N	\N
1906114240078937	2	5	\N	4619346764110235	\N	2	\N	\N	f	\N	\N	\N	\N	\N
2674789910331382	10	2	\N	4619346764110235	\N	3	\N	\N	f	\N	\N	\N	\N	\N
3164595977961520	9	1	\N	4619346764110235	\N	1	\N	\N	f	\N	\N	\N	\N	\N
3240312956361111	8	1	\N	4619346764110235	\N	0	\N	\N	f	\N	\N	\N	\N	\N
4956174506306730	12	1	\N	\N	5187796061334127068	\N	137.24014	-68.55398	t	\N	\N	\N	\N	\N
1796269681472069	7	1	\N	4956174506306730	\N	1	\N	\N	f	\N	\N	\N	\N	\N
6528747084994363	2	3	\N	4956174506306730	\N	0	\N	\N	f	\N	\N	\N	\N	\N
5088170326193182	12	1	\N	\N	1365690877374581317	\N	-4	-3	t	1798755909012	\N	\N	\N	\N
3401948900263972	10	1	832241479790329196	\N	\N	2	\N	\N	f	\N	\N	\N	\N	\N
8597770830858342	3	1	832241479790329196	\N	\N	1	\N	\N	f	\N	\N	\N	\N	\N
8960385569135934	2	3	832241479790329196	\N	\N	0	\N	\N	f	\N	\N	\N	\N	\N
8097537953461371	2002	1	832241479790329196	\N	\N	253	\N	\N	f	\N	\N	\\x0805	\N	\N
6462002841178088	1	1	832241479790329196	\N	\N	1000	\N	\N	f	\N	\N	\N	\N	\N
5197133716111407	12	1	\N	\N	5187796061334127068	\N	33.709217	-118.61792	t	\N	\N	\N	\N	\N
6847897176886268	2	3	\N	5197133716111407	\N	0	\N	\N	f	\N	\N	\N	\N	\N
6927207702016932	7	1	\N	5197133716111407	\N	1	\N	\N	f	\N	\N	\N	\N	\N
3531963147919907	3	1	244688755808908610	\N	\N	0	\N	\N	f	\N	\N	\N	\N	\N
2669631641351416	2	1	\N	969100381522516	\N	0	\N	\N	f	\N	\N	\N	\N	\N
969100381522516	3	1	\N	3531963147919907	\N	0	\N	\N	f	\N	\N	\N	\N	\N
2453088048297159	5	1	244688755808908610	\N	\N	255	\N	\N	f	\N	\N	\N	\N	\N
7373026026048360	6	1	\N	5088170326193182	\N	3	\N	\N	f	\N	244688755808908610	\N	\N	\N
\.


--
-- Data for Name: places; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.places (owner, land, zone, copy_id, lapses_ms) FROM stdin;
\.


--
-- Data for Name: player_groups; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.player_groups (id, kind, world, name, tag, message, name_key, skeleton) FROM stdin;
3725606662952941227	2	ember	Keepers	KEE		keepers	keepers
8857745485974740397	1	ember				\N	\N
\.


--
-- Data for Name: queue; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.queue (waiter, world, land, joined_ms, lapses_ms) FROM stdin;
\.


--
-- Data for Name: registration_codes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.registration_codes (code_hash, lapses_ms) FROM stdin;
\.


--
-- Data for Name: retired_gold; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.retired_gold (made, spent) FROM stdin;
0	0
\.


--
-- Data for Name: servers; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.servers (id, role, name, host, pid, secrets, is_member, since_ms, lapses_ms) FROM stdin;
3496777907255051388	zone	Ember/Meadows	vm	24624	044e24fc	t	1798754999030	1798755034438
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sessions (login, token_hash, account, expires_ms) FROM stdin;
12	\\x45a9418ce7f52d23e31c87ea3e58ac123281299bbb990a18650ebd7dd2546e39	5835778074479278001	1799359820212
\.


--
-- Data for Name: stumps; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.stumps (map, tree, regrows_ms) FROM stdin;
\.


--
-- Data for Name: upgrade; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.upgrade (incarnation, restored_ms) FROM stdin;
7725593887195381773/1/5/16392/725	\N
\.


--
-- Data for Name: worlds; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.worlds (name_key, name, seed, lands) FROM stdin;
ember	Ember	1101	Meadows\nAshlands\nMire\nBarrow
\.


--
-- Name: admin_log_line_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.admin_log_line_seq', 8, true);


--
-- Name: sessions_login_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.sessions_login_seq', 12, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: accounts accounts_name_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_name_key_key UNIQUE (name_key);


--
-- Name: accounts accounts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (id);


--
-- Name: admin_log admin_log_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.admin_log
    ADD CONSTRAINT admin_log_pkey PRIMARY KEY (line);


--
-- Name: characters characters_account_world_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_account_world_key UNIQUE (account, world);


--
-- Name: characters characters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_pkey PRIMARY KEY (id);


--
-- Name: friends friends_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.friends
    ADD CONSTRAINT friends_pkey PRIMARY KEY (who, friend);


--
-- Name: ignores ignores_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ignores
    ADD CONSTRAINT ignores_pkey PRIMARY KEY (account, ignored);


--
-- Name: invitations invitations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_pkey PRIMARY KEY (host, guest, kind);


--
-- Name: ledger ledger_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger
    ADD CONSTRAINT ledger_pkey PRIMARY KEY (who, line);


--
-- Name: maps maps_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.maps
    ADD CONSTRAINT maps_pkey PRIMARY KEY (id);


--
-- Name: maps maps_world_land_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.maps
    ADD CONSTRAINT maps_world_land_key UNIQUE (world, land);


--
-- Name: members members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_pkey PRIMARY KEY (who, kind);


--
-- Name: milestones milestones_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.milestones
    ADD CONSTRAINT milestones_pkey PRIMARY KEY (copy_id, milestone, who);


--
-- Name: name_skeletons name_skeletons_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.name_skeletons
    ADD CONSTRAINT name_skeletons_pkey PRIMARY KEY (skeleton);


--
-- Name: objects objects_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (id);


--
-- Name: places places_copy_id_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.places
    ADD CONSTRAINT places_copy_id_key UNIQUE (copy_id);


--
-- Name: places places_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.places
    ADD CONSTRAINT places_pkey PRIMARY KEY (owner, land);


--
-- Name: player_groups player_groups_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.player_groups
    ADD CONSTRAINT player_groups_pkey PRIMARY KEY (id);


--
-- Name: player_groups player_groups_world_name_key_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.player_groups
    ADD CONSTRAINT player_groups_world_name_key_key UNIQUE (world, name_key);


--
-- Name: player_groups player_groups_world_skeleton_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.player_groups
    ADD CONSTRAINT player_groups_world_skeleton_key UNIQUE (world, skeleton);


--
-- Name: queue queue_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (waiter);


--
-- Name: registration_codes registration_codes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.registration_codes
    ADD CONSTRAINT registration_codes_pkey PRIMARY KEY (code_hash);


--
-- Name: servers servers_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.servers
    ADD CONSTRAINT servers_pkey PRIMARY KEY (id);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (login);


--
-- Name: sessions sessions_token_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_token_hash_key UNIQUE (token_hash);


--
-- Name: stumps stumps_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stumps
    ADD CONSTRAINT stumps_pkey PRIMARY KEY (map, tree);


--
-- Name: worlds worlds_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.worlds
    ADD CONSTRAINT worlds_pkey PRIMARY KEY (name_key);


--
-- Name: accounts_without_skeletons; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX accounts_without_skeletons ON public.accounts USING btree (id) WHERE ((NOT has_skeletons) AND (NOT is_test));


--
-- Name: characters_by_boss_kills; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX characters_by_boss_kills ON public.characters USING btree (world, boss_kills DESC, id) WHERE (is_ranked AND (boss_kills > 0));


--
-- Name: characters_by_experience; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX characters_by_experience ON public.characters USING btree (world, experience DESC, id) WHERE is_ranked;


--
-- Name: characters_to_rank; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX characters_to_rank ON public.characters USING btree (id) WHERE (is_ranked IS NULL);


--
-- Name: friends_by_friend; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX friends_by_friend ON public.friends USING btree (friend);


--
-- Name: ignores_by_ignored; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX ignores_by_ignored ON public.ignores USING btree (ignored);


--
-- Name: invitations_by_guest; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX invitations_by_guest ON public.invitations USING btree (guest);


--
-- Name: invitations_by_lapse; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX invitations_by_lapse ON public.invitations USING btree (lapses_ms);


--
-- Name: members_by_group; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX members_by_group ON public.members USING btree (group_id);


--
-- Name: milestones_by_age; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX milestones_by_age ON public.milestones USING btree (at_ms);


--
-- Name: name_skeletons_by_account; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX name_skeletons_by_account ON public.name_skeletons USING btree (account);


--
-- Name: objects_by_container; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX objects_by_container ON public.objects USING btree (container, slot) WHERE (container IS NOT NULL);


--
-- Name: objects_by_leaver; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX objects_by_leaver ON public.objects USING btree (left_by, map) WHERE (left_by IS NOT NULL);


--
-- Name: objects_by_map; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX objects_by_map ON public.objects USING btree (map, due_ms) WHERE (map IS NOT NULL);


--
-- Name: objects_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX objects_by_owner ON public.objects USING btree (owner, slot) WHERE (owner IS NOT NULL);


--
-- Name: objects_reserved; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX objects_reserved ON public.objects USING btree (map, reserved_until_ms) WHERE (reserved_for IS NOT NULL);


--
-- Name: places_by_lapse; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX places_by_lapse ON public.places USING btree (lapses_ms);


--
-- Name: queue_by_land; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX queue_by_land ON public.queue USING btree (world, land, lapses_ms);


--
-- Name: sessions_by_account; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sessions_by_account ON public.sessions USING btree (account);


--
-- Name: characters characters_account_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_account_fkey FOREIGN KEY (account) REFERENCES public.accounts(id) ON DELETE CASCADE;


--
-- Name: characters characters_world_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_world_fkey FOREIGN KEY (world) REFERENCES public.worlds(name_key);


--
-- Name: friends friends_friend_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.friends
    ADD CONSTRAINT friends_friend_fkey FOREIGN KEY (friend) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: friends friends_who_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.friends
    ADD CONSTRAINT friends_who_fkey FOREIGN KEY (who) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: ignores ignores_account_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ignores
    ADD CONSTRAINT ignores_account_fkey FOREIGN KEY (account) REFERENCES public.accounts(id) ON DELETE CASCADE;


--
-- Name: ignores ignores_ignored_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ignores
    ADD CONSTRAINT ignores_ignored_fkey FOREIGN KEY (ignored) REFERENCES public.accounts(id) ON DELETE CASCADE;


--
-- Name: invitations invitations_guest_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_guest_fkey FOREIGN KEY (guest) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: invitations invitations_host_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.invitations
    ADD CONSTRAINT invitations_host_fkey FOREIGN KEY (host) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: ledger ledger_who_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.ledger
    ADD CONSTRAINT ledger_who_fkey FOREIGN KEY (who) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: maps maps_world_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.maps
    ADD CONSTRAINT maps_world_fkey FOREIGN KEY (world) REFERENCES public.worlds(name_key);


--
-- Name: members members_group_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.player_groups(id) ON DELETE CASCADE;


--
-- Name: members members_who_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.members
    ADD CONSTRAINT members_who_fkey FOREIGN KEY (who) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: name_skeletons name_skeletons_account_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.name_skeletons
    ADD CONSTRAINT name_skeletons_account_fkey FOREIGN KEY (account) REFERENCES public.accounts(id) ON DELETE CASCADE;


--
-- Name: objects objects_container_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_container_fkey FOREIGN KEY (container) REFERENCES public.objects(id) ON DELETE CASCADE;


--
-- Name: objects objects_left_by_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_left_by_fkey FOREIGN KEY (left_by) REFERENCES public.characters(id) ON DELETE SET NULL;


--
-- Name: objects objects_map_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_map_fkey FOREIGN KEY (map) REFERENCES public.maps(id) ON DELETE CASCADE;


--
-- Name: objects objects_owner_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.objects
    ADD CONSTRAINT objects_owner_fkey FOREIGN KEY (owner) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: player_groups player_groups_world_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.player_groups
    ADD CONSTRAINT player_groups_world_fkey FOREIGN KEY (world) REFERENCES public.worlds(name_key);


--
-- Name: queue queue_waiter_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.queue
    ADD CONSTRAINT queue_waiter_fkey FOREIGN KEY (waiter) REFERENCES public.characters(id) ON DELETE CASCADE;


--
-- Name: sessions sessions_account_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_account_fkey FOREIGN KEY (account) REFERENCES public.accounts(id) ON DELETE CASCADE;


--
-- Name: stumps stumps_map_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.stumps
    ADD CONSTRAINT stumps_map_fkey FOREIGN KEY (map) REFERENCES public.maps(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--


UPDATE public.characters SET incarnation = (SELECT id FROM public.incarnation);
