BEGIN TRANSACTION;
CREATE TABLE corroborations (
	event_id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	traversal_id INTEGER, 
	how TEXT NOT NULL, 
	CONSTRAINT pk_corroborations PRIMARY KEY (event_id), 
	CONSTRAINT fk_corroborations_event_id FOREIGN KEY(event_id) REFERENCES events (id), 
	CONSTRAINT fk_corroborations_traversal_id FOREIGN KEY(traversal_id) REFERENCES traversals (id)
);
INSERT INTO "corroborations" VALUES(6,'2027-01-04 02:17:44.731540',2,'complete traversal 2 (sitemap, 4 URLs)');
CREATE TABLE events (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	listing_id TEXT NOT NULL, 
	url TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	evidence TEXT NOT NULL, 
	price BIGINT, 
	previous_price BIGINT, 
	previous_url TEXT, 
	last_alive_at DATETIME, 
	pass_id INTEGER, price_basis TEXT, currency TEXT, poa BOOLEAN DEFAULT 0 NOT NULL, imported BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_events PRIMARY KEY (id), 
	CONSTRAINT fk_events_listing_id FOREIGN KEY(listing_id) REFERENCES listings (id), 
	CONSTRAINT fk_events_pass_id FOREIGN KEY(pass_id) REFERENCES passes (id), 
	CONSTRAINT fk_events_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "events" VALUES(1,1,'eca5ba62001f8d98','http://127.0.0.1:46099/used-cars/2015-toyota-corolla-7000','listed','2027-01-03 14:17:44.681002','its page shows it for sale',20000,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(2,1,'eca56ff700bf11ba','http://127.0.0.1:46099/used-cars/2016-mazda-cx-5-7001','listed','2027-01-03 14:17:44.684252','its page shows it for sale',20010,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(3,1,'eca5f5dbb91cf1b0','http://127.0.0.1:46099/used-cars/2017-ford-ranger-7002','listed','2027-01-03 14:17:44.687609','its page shows it for sale',20020,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(4,1,'eca5f04c62f6dd84','http://127.0.0.1:46099/used-cars/2018-kia-cerato-%E8%BB%8A-7003','listed','2027-01-03 14:17:44.688428','its page shows it for sale',20030,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(5,1,'eca56ff700bf11ba','http://127.0.0.1:46099/used-cars/2016-mazda-cx-5-7001','price_changed','2027-01-04 02:17:44.729996','the asking price went from 20,010 to 18,990',18990,20010,NULL,NULL,2,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(6,1,'eca5ba62001f8d98','http://127.0.0.1:46099/used-cars/2015-toyota-corolla-7000','delisted','2027-01-04 02:17:44.731272','HTTP 404',20000,NULL,NULL,'2027-01-03 14:17:44.681002',2,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(7,1,'eca595441c3b5708','http://127.0.0.1:46099/used-cars/2019-toyota-corolla-7004','listed','2027-01-04 02:17:44.731272','its page shows it for sale',20040,NULL,NULL,NULL,2,NULL,'AUD',0,0);
CREATE TABLE evidence_in_transit (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	shelf TEXT NOT NULL, 
	url TEXT NOT NULL, 
	packed BLOB NOT NULL, 
	CONSTRAINT pk_evidence_in_transit PRIMARY KEY (id), 
	CONSTRAINT fk_evidence_in_transit_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE health_records (
	source_id INTEGER NOT NULL, 
	health TEXT NOT NULL, 
	reason TEXT, 
	since DATETIME, 
	last_outcome TEXT, 
	last_attempt_at DATETIME, 
	live_listings INTEGER NOT NULL, 
	stated_cars INTEGER, 
	cars_in_doubt INTEGER NOT NULL, 
	price_share FLOAT, 
	odometer_share FLOAT, 
	vin_share FLOAT, 
	checked_at DATETIME NOT NULL, 
	CONSTRAINT pk_health_records PRIMARY KEY (source_id), 
	CONSTRAINT fk_health_records_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE heartbeats (
	name TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_heartbeats PRIMARY KEY (name)
);
CREATE TABLE hints (
	source_id INTEGER NOT NULL, 
	stuck_validators BOOLEAN NOT NULL, 
	restamps INTEGER NOT NULL, 
	CONSTRAINT pk_hints PRIMARY KEY (source_id), 
	CONSTRAINT fk_hints_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
CREATE TABLE host_waits (
	host TEXT NOT NULL, 
	not_before DATETIME NOT NULL, 
	CONSTRAINT pk_host_waits PRIMARY KEY (host)
);
CREATE TABLE incidents (
	id INTEGER NOT NULL, 
	rule TEXT NOT NULL, 
	job TEXT, 
	opened_at DATETIME NOT NULL, 
	closed_at DATETIME, 
	ailing_at DATETIME, 
	causes JSON NOT NULL, 
	told JSON, 
	CONSTRAINT pk_incidents PRIMARY KEY (id)
);
CREATE TABLE index_files (
	source_id INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	etag TEXT, 
	last_modified TEXT, 
	contents BLOB NOT NULL, 
	CONSTRAINT pk_index_files PRIMARY KEY (source_id, url), 
	CONSTRAINT fk_index_files_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "index_files" VALUES(1,'http://127.0.0.1:46099/sitemap.xml','"6442e009b472aedbe41610b83636ce95fd0d5d83"',NULL,X'780195CDCB0AC2301085E17719C8AE6326B1364D77167C0A71119A78C168649A82177C775BC47DE5ACFFEF6C61E0D8870CC50B8E39DF1A2995360B1AA79AB2226BE5D0078F9DE35E6A52155EDCD33BECEEB84243A4A0014DA4A198951BDC27F6C8EE7A083CF5FADBAB997D8DE7D3781ED8E58462538BB615F57A8296FF4116737AA43C5A89538C6E22CA1FF1DE7D0072024B6E');
CREATE TABLE index_memories (
	source_id INTEGER NOT NULL, 
	contents BLOB NOT NULL, 
	CONSTRAINT pk_index_memories PRIMARY KEY (source_id), 
	CONSTRAINT fk_index_memories_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "index_memories" VALUES(1,X'78018D90DD8AC3201484DFE5DCAE5D8CF9233E47EF4A1131278DD468F0D886A5E4DDD7ECA65058167AA738339F332751374527DAAE620F18AC4302F95819DCB5B3BD4E2192A2743357908376840CC8269CF4AC7A7B414A203B2E782DCAB26819384B69F76F4715BCFB02793A33586C1AFBA817FF7BA5A413F6CAE898E5FEE61C039B4163883971074DE19E25293C05B38E7AC2849B65FB219968E727CE23F6A4229A10FBFCBE47243BFDF481019319951E22D208120417ED8117075E1E8B4A16ADACAACFA6E4755B7E702E390796A788B9C0A25D6EFE8E9E10D53E0D29336A7FC1576375E46207B545D3BD80B2F1AAF6E1DE018519FD5FFDFFF983F596C6F71DEB7AFE0680599B34');
CREATE TABLE job_states (
	job TEXT NOT NULL, 
	last_run_at DATETIME, 
	outcome TEXT, 
	paused BOOLEAN NOT NULL, 
	CONSTRAINT pk_job_states PRIMARY KEY (job)
);
CREATE TABLE listings (
	id TEXT NOT NULL, 
	source_id INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	status TEXT NOT NULL, 
	year INTEGER, 
	make TEXT, 
	model TEXT, 
	variant TEXT, 
	condition TEXT, 
	price BIGINT, 
	currency TEXT, 
	price_basis TEXT, 
	price_excl_charges BIGINT, 
	poa BOOLEAN NOT NULL, 
	odometer_km INTEGER, 
	vin TEXT, 
	stock_number TEXT, 
	body TEXT, 
	transmission TEXT, 
	fuel TEXT, 
	drivetrain TEXT, 
	engine TEXT, 
	colour TEXT, 
	location TEXT, 
	image_url TEXT, 
	reserved BOOLEAN NOT NULL, 
	written_off BOOLEAN NOT NULL, 
	first_seen DATETIME NOT NULL, 
	last_seen DATETIME NOT NULL, 
	last_read_at DATETIME NOT NULL, 
	found_in_pass INTEGER NOT NULL, 
	opening_stock BOOLEAN NOT NULL, 
	ended_at DATETIME, 
	gone_since DATETIME, 
	gone_read_at DATETIME, 
	gone_evidence TEXT, 
	held_since DATETIME, 
	hold_reason TEXT, 
	merged_into TEXT, 
	vehicle_id TEXT NOT NULL, doubt TEXT, doubt_since DATETIME, gone_readings INTEGER DEFAULT '0' NOT NULL, says_sold BOOLEAN DEFAULT 0 NOT NULL, unindexed_since DATETIME, edition TEXT DEFAULT '' NOT NULL, asks JSON, imported_at DATETIME, category TEXT DEFAULT 'car' NOT NULL, 
	CONSTRAINT pk_listings PRIMARY KEY (id), 
	CONSTRAINT fk_listings_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "listings" VALUES('eca5ba62001f8d98',1,'http://127.0.0.1:46099/used-cars/2015-toyota-corolla-7000','delisted',2015,'Toyota','Corolla',NULL,NULL,20000,'AUD',NULL,NULL,0,40000,'JTNBA3HK70J104729','U5000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 14:17:44.681002','2027-01-03 14:17:44.681002','2027-01-03 14:17:44.681002',1,1,'2027-01-04 02:17:44.731272',NULL,NULL,NULL,NULL,NULL,NULL,'5134f3035c2e1fd9',NULL,NULL,0,0,'2027-01-04 02:17:44.721817','0.2.0',NULL,NULL,'car');
INSERT INTO "listings" VALUES('eca56ff700bf11ba',1,'http://127.0.0.1:46099/used-cars/2016-mazda-cx-5-7001','live',2016,'Mazda','CX-5',NULL,NULL,18990,'AUD',NULL,NULL,0,43001,'JTNBA3HK70J104766','U5001',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 14:17:44.684252','2027-01-04 02:17:44.729996','2027-01-04 02:17:44.729996',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'a27857e78b5a4e58',NULL,NULL,0,0,NULL,'0.2.0','[["2027-01-03T14:17:44.684252+00:00", 20010, null, "AUD", false], ["2027-01-04T02:17:44.729996+00:00", 18990, null, "AUD", false]]',NULL,'car');
INSERT INTO "listings" VALUES('eca5f5dbb91cf1b0',1,'http://127.0.0.1:46099/used-cars/2017-ford-ranger-7002','live',2017,'Ford','Ranger',NULL,NULL,20020,'AUD',NULL,NULL,0,46002,'JTNBA3HK70J104803','U5002',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 14:17:44.687609','2027-01-04 02:17:44.721817','2027-01-03 14:17:44.687609',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'393876a7c1cf2e82',NULL,NULL,0,0,NULL,'0.2.0',NULL,NULL,'car');
INSERT INTO "listings" VALUES('eca5f04c62f6dd84',1,'http://127.0.0.1:46099/used-cars/2018-kia-cerato-%E8%BB%8A-7003','live',2018,'Kia','Cerato',NULL,NULL,20030,'AUD',NULL,NULL,0,49003,'JTNBA3HK70J104840','U5003',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 14:17:44.688428','2027-01-04 02:17:44.721817','2027-01-03 14:17:44.688428',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'32773084d69664a5',NULL,NULL,0,0,NULL,'0.2.0',NULL,NULL,'car');
INSERT INTO "listings" VALUES('eca595441c3b5708',1,'http://127.0.0.1:46099/used-cars/2019-toyota-corolla-7004','live',2019,'Toyota','Corolla',NULL,NULL,20040,'AUD',NULL,NULL,0,52004,'JTNBA3HK70J104877','U5004',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-04 02:17:44.731272','2027-01-04 02:17:44.731272','2027-01-04 02:17:44.731272',2,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'8a80965cdac996a6',NULL,NULL,0,0,NULL,'0.2.0',NULL,NULL,'car');
CREATE TABLE mutes (
	kind TEXT NOT NULL, 
	name TEXT NOT NULL, 
	until DATETIME NOT NULL, 
	reason TEXT NOT NULL, 
	CONSTRAINT pk_mutes PRIMARY KEY (kind, name)
);
CREATE TABLE open_runs (
	run_id TEXT NOT NULL, 
	job TEXT NOT NULL, 
	started_at DATETIME NOT NULL, 
	failure TEXT, 
	CONSTRAINT pk_open_runs PRIMARY KEY (run_id)
);
CREATE TABLE pages (
	source_id INTEGER NOT NULL, 
	url TEXT NOT NULL, 
	found_in_pass INTEGER NOT NULL, 
	opening_stock BOOLEAN NOT NULL, 
	in_index BOOLEAN NOT NULL, 
	lastmod TEXT, 
	wanted TEXT, 
	verdict TEXT, 
	tried_at DATETIME, 
	failures INTEGER NOT NULL, 
	note TEXT, 
	etag TEXT, 
	last_modified TEXT, 
	redirects_to TEXT, 
	listing_id TEXT, 
	arrival JSON, 
	arrival_at DATETIME, 
	confirm_after DATETIME, fresh_at DATETIME, digest TEXT, canonical_url TEXT, position INTEGER, 
	CONSTRAINT pk_pages PRIMARY KEY (source_id, url), 
	CONSTRAINT fk_pages_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
)
 WITHOUT ROWID

;
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46099/used-cars/2015-toyota-corolla-7000',1,1,0,'2001',NULL,'gone','2027-01-04 02:17:44.726954',0,'HTTP 404',NULL,NULL,NULL,'eca5ba62001f8d98',NULL,NULL,NULL,'2027-01-04 02:17:44.726954',NULL,NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46099/used-cars/2016-mazda-cx-5-7001',1,1,1,'2002',NULL,'car','2027-01-04 02:17:44.729996',0,NULL,'"92e6edbffe1fe14121ca45582a4da5e434b0cbb8"',NULL,NULL,'eca56ff700bf11ba',NULL,NULL,NULL,'2027-01-04 02:17:44.729996','1e5-cfbc35b6',NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46099/used-cars/2017-ford-ranger-7002',1,1,1,'2001',NULL,'car','2027-01-03 14:17:44.687609',0,NULL,'"208f17f7af7354f4b777a231b1b1cd5d3e503274"',NULL,NULL,'eca5f5dbb91cf1b0',NULL,NULL,NULL,'2027-01-03 14:17:44.687609','1e9-403195f6',NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46099/used-cars/2018-kia-cerato-%E8%BB%8A-7003',1,1,1,'2001',NULL,'car','2027-01-03 14:17:44.688428',0,NULL,'"56f6d17c6528866d291440bf8d16584fcd185695"',NULL,NULL,'eca5f04c62f6dd84',NULL,NULL,NULL,'2027-01-03 14:17:44.688428','1e5-364c956b',NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46099/used-cars/2019-toyota-corolla-7004',2,0,1,'2001',NULL,'car','2027-01-04 02:17:44.730616',0,NULL,'"09d698a1e8da65b9a415ee2e1885f3678fbbf0a7"',NULL,NULL,'eca595441c3b5708',NULL,NULL,NULL,'2027-01-04 02:17:44.730616','1f5-4c4fd658',NULL,NULL);
CREATE TABLE passes (
	id INTEGER NOT NULL, 
	job TEXT NOT NULL, 
	run_id TEXT, 
	attempts INTEGER NOT NULL, 
	started_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	CONSTRAINT pk_passes PRIMARY KEY (id)
);
INSERT INTO "passes" VALUES(1,'deep',NULL,1,'2027-01-03 14:17:44.291070','2027-01-03 14:17:44.705342');
INSERT INTO "passes" VALUES(2,'deep',NULL,1,'2027-01-04 02:17:44.705960','2027-01-04 02:17:44.738593');
CREATE TABLE publications (
	board TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	rows INTEGER NOT NULL, 
	CONSTRAINT pk_publications PRIMARY KEY (board)
);
CREATE TABLE shards (
	id INTEGER NOT NULL, 
	brief TEXT NOT NULL, 
	worker TEXT, 
	tally TEXT, 
	done BOOLEAN NOT NULL, 
	trouble TEXT, 
	CONSTRAINT pk_shards PRIMARY KEY (id)
);
CREATE TABLE source_syncs (
	id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	whole BOOLEAN NOT NULL, 
	note TEXT NOT NULL, 
	CONSTRAINT pk_source_syncs PRIMARY KEY (id)
);
CREATE TABLE sources (
	id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	name TEXT NOT NULL, 
	url TEXT, 
	kind TEXT NOT NULL, 
	enabled BOOLEAN NOT NULL, 
	sitemap_url TEXT, 
	url_pattern TEXT, 
	suburb TEXT, 
	state TEXT, 
	postcode TEXT, 
	added_at DATETIME NOT NULL, 
	enabled_at DATETIME NOT NULL, 
	removed_at DATETIME, 
	last_visited_at DATETIME, 
	walk_owed BOOLEAN NOT NULL, 
	pages_owed INTEGER NOT NULL, 
	hosts JSON, stock_url TEXT, "group" TEXT, crawl_delay FLOAT, 
	CONSTRAINT pk_sources PRIMARY KEY (id), 
	CONSTRAINT uq_sources_key UNIQUE ("key")
);
INSERT INTO "sources" VALUES(1,'yard-1','yard-1','http://127.0.0.1:46099','dealer',1,NULL,NULL,NULL,NULL,NULL,'2027-01-03 14:17:44.289723','2027-01-03 14:17:44.289723',NULL,'2027-01-04 02:17:44.715143',0,0,NULL,NULL,NULL,0.0);
INSERT INTO "sources" VALUES(2,'café-車','café-車',NULL,'feed',1,NULL,NULL,NULL,NULL,NULL,'2027-01-03 14:17:44.290732','2027-01-03 14:17:44.290732',NULL,NULL,0,0,NULL,NULL,NULL,NULL);
INSERT INTO "sources" VALUES(3,'branch','Branch','https://branch.example','dealer',1,NULL,NULL,NULL,NULL,NULL,'2027-01-04 02:17:45.377264','2027-01-04 02:17:45.377264',NULL,NULL,0,0,NULL,NULL,'Jarrah',NULL);
CREATE TABLE taught_rules (
	source_id INTEGER NOT NULL, 
	field TEXT NOT NULL, 
	place TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	nth INTEGER NOT NULL, 
	misses INTEGER NOT NULL, 
	CONSTRAINT pk_taught_rules PRIMARY KEY (source_id, field), 
	CONSTRAINT fk_taught_rules_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "taught_rules" VALUES(1,'price','//p[@class="price"]','xpath',0,0);
CREATE TABLE templates (
	source_id INTEGER NOT NULL, 
	platform TEXT, 
	design TEXT, 
	release TEXT, 
	learnt TEXT, 
	template_text JSON, 
	edition TEXT, 
	CONSTRAINT pk_templates PRIMARY KEY (source_id), 
	CONSTRAINT fk_templates_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "templates" VALUES(1,NULL,'None None AUD 176b1fde','0.2.0','{"regions":[["head > title::text","heading"],["main:not([class]):not([style]):not([hidden]) > h1:not([class]):not([style]):not([hidden]) ::text","heading"],["main:not([class]):not([style]):not([hidden]) > p[class=\"price\"]:not([style]):not([hidden])::text","price"]],"precedents":{"c3de01e9624ccf9d":{"answer":[0],"disagreements":0,"agreements":0},"ffc61927b2d52486":{"answer":[0],"disagreements":0,"agreements":0},"1f9bd35de8affb6c":{"answer":[0],"disagreements":0,"agreements":0},"d4c035c166b15b02":{"answer":[null],"disagreements":0,"agreements":0},"0ce10993b6401c56":{"answer":[null],"disagreements":0,"agreements":0},"f8406a2567a4fd31":{"answer":[0,"AUD",null,null,false],"disagreements":0,"agreements":0},"5beee5a38c652104":{"answer":[0],"disagreements":0,"agreements":0},"98769de997f0ca90":{"answer":[0],"disagreements":0,"agreements":0},"f25f131066d80976":{"answer":[0],"disagreements":0,"agreements":0},"7182bf7b20a59797":{"answer":[null],"disagreements":0,"agreements":0},"1c93b5bd0c6d4868":{"answer":[null],"disagreements":0,"agreements":0},"243f4ec2f2885423":{"answer":[null],"disagreements":0,"agreements":0},"0a5b0b4555d0a458":{"answer":[null],"disagreements":0,"agreements":0},"b5b345e3c1dad1be":{"answer":[null],"disagreements":0,"agreements":0},"33e0a430d8562828":{"answer":[null],"disagreements":0,"agreements":0},"76b1b42a5dd006f7":{"answer":[null],"disagreements":0,"agreements":0},"52a1d134bcd29cb8":{"answer":[null],"disagreements":0,"agreements":0},"97d166c8b5c20972":{"answer":[false,false],"disagreements":0,"agreements":0},"284c7ab269000cf6":{"answer":["car"],"disagreements":0,"agreements":0},"43f2fb1649b7f237":{"answer":[0,"AUD",null,null,false],"disagreements":0,"agreements":0}},"pages":["ea085795b30944a4","5568b0c779902562","34cfbc92eb3b1b5a"],"waiting":[],"splits_text":false}','{"notices": [], "figures": [], "taken": [], "cars": ["JTNBA3HK70J104729", "JTNBA3HK70J104766", "JTNBA3HK70J104803", "JTNBA3HK70J104840"]}','');
CREATE TABLE traversals (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	pass_id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	outcome TEXT NOT NULL, 
	method TEXT NOT NULL, 
	urls INTEGER NOT NULL, 
	car_urls INTEGER NOT NULL, 
	note TEXT NOT NULL, stated_cars INTEGER, reason TEXT, 
	CONSTRAINT pk_traversals PRIMARY KEY (id), 
	CONSTRAINT fk_traversals_pass_id FOREIGN KEY(pass_id) REFERENCES passes (id), 
	CONSTRAINT fk_traversals_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "traversals" VALUES(1,1,1,'2027-01-03 14:17:44.677259','complete','sitemap',4,4,'',NULL,NULL);
INSERT INTO "traversals" VALUES(2,1,2,'2027-01-04 02:17:44.721817','complete','sitemap',4,4,'',NULL,NULL);
CREATE TABLE unlinked (
	id INTEGER NOT NULL, 
	listing_id TEXT NOT NULL, 
	is_new BOOLEAN NOT NULL, 
	taken BOOLEAN NOT NULL, 
	CONSTRAINT pk_unlinked PRIMARY KEY (id)
);
CREATE TABLE visits (
	pass_id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	"deferred" TEXT, 
	pages_read INTEGER NOT NULL, 
	pages_left INTEGER NOT NULL, 
	CONSTRAINT pk_visits PRIMARY KEY (pass_id, source_id), 
	CONSTRAINT fk_visits_pass_id FOREIGN KEY(pass_id) REFERENCES passes (id), 
	CONSTRAINT fk_visits_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "visits" VALUES(1,1,NULL,4,0);
INSERT INTO "visits" VALUES(2,1,NULL,3,0);
CREATE TABLE watch_cars (
	watch_id TEXT NOT NULL, 
	listing_id TEXT NOT NULL, 
	vehicle_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	price BIGINT, 
	priced_in TEXT NOT NULL, 
	price_basis TEXT, lost BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_watch_cars PRIMARY KEY (watch_id, listing_id), 
	CONSTRAINT fk_watch_cars_watch_id FOREIGN KEY(watch_id) REFERENCES watches (id)
);
CREATE TABLE watch_news (
	id INTEGER NOT NULL, 
	watch_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	words TEXT NOT NULL, 
	told JSON NOT NULL, at DATETIME, url TEXT, source_id INTEGER, 
	CONSTRAINT pk_watch_news PRIMARY KEY (id), 
	CONSTRAINT fk_watch_news_watch_id FOREIGN KEY(watch_id) REFERENCES watches (id)
);
CREATE TABLE watches (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	filters JSON NOT NULL, 
	added_at DATETIME NOT NULL, destinations JSON DEFAULT '[]' NOT NULL, has_feed BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_watches PRIMARY KEY (id), 
	CONSTRAINT uq_watches_name UNIQUE (name)
);
INSERT INTO "watches" VALUES('b5d095cd94094caea92e5d1de79f1625','cheap','{"make": ["Kia", "Mazda"], "max_price": 25000}','2027-01-04 02:17:44.782757','[]',0);
CREATE TABLE yardwatch_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT yardwatch_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "yardwatch_version" VALUES('0010');
CREATE TABLE yields (
	source_id INTEGER NOT NULL, 
	hour DATETIME NOT NULL, 
	readings INTEGER NOT NULL, 
	cars INTEGER NOT NULL, 
	prices INTEGER NOT NULL, 
	odometers INTEGER NOT NULL, 
	CONSTRAINT pk_yields PRIMARY KEY (source_id, hour), 
	CONSTRAINT fk_yields_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "yields" VALUES(1,'2027-01-03 14:17:44.627861',4,4,4,4);
INSERT INTO "yields" VALUES(1,'2027-01-04 02:17:44.715143',2,2,2,2);
CREATE INDEX ix_listings_held_since ON listings (held_since) WHERE held_since IS NOT NULL;
CREATE INDEX ix_listings_source_id ON listings (source_id);
CREATE INDEX ix_listings_vehicle_id ON listings (vehicle_id);
CREATE INDEX ix_listings_vin ON listings (vin);
CREATE INDEX ix_traversals_pass_id ON traversals (pass_id);
CREATE INDEX ix_traversals_source_id_id ON traversals (source_id, id);
CREATE INDEX ix_yields_whole_rows ON yields (source_id, hour, readings, cars, prices, odometers);
CREATE INDEX ix_events_kind_at ON events (kind, at);
CREATE INDEX ix_events_listing_id ON events (listing_id);
CREATE INDEX ix_events_pass_id ON events (pass_id);
CREATE INDEX ix_events_source_id ON events (source_id);
CREATE INDEX ix_corroborations_traversal_id ON corroborations (traversal_id);
CREATE TRIGGER events_refuse_update BEFORE update ON events WHEN true BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE TRIGGER events_refuse_delete BEFORE delete ON events WHEN (SELECT removed_at FROM sources WHERE id = OLD.source_id) IS NULL BEGIN SELECT RAISE(ABORT, 'events are append-only'); END;
CREATE INDEX ix_listings_merged_into ON listings (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX ix_listings_model ON listings (model);
CREATE INDEX ix_listings_stock_number ON listings (ltrim(lower(stock_number), '0'), year);
CREATE VIEW cars_on_sale AS SELECT l.id AS "listing_id", l.vehicle_id AS "vehicle_id", s.key AS "source", s.name AS "source_name", l.url AS "url", l.year AS "year", l.make AS "make", l.model AS "model", l.variant AS "variant", l.category AS "category", l.condition AS "condition", l.price AS "price", l.currency AS "currency", l.price_basis AS "price_basis", l.price_excl_charges AS "price_excl_charges", l.poa AS "poa", l.odometer_km AS "odometer_km", l.vin AS "vin", l.stock_number AS "stock_number", l.body AS "body", l.transmission AS "transmission", l.fuel AS "fuel", l.drivetrain AS "drivetrain", l.engine AS "engine", l.colour AS "colour", l.location AS "location", l.image_url AS "image_url", l.reserved AS "reserved", l.written_off AS "written_off", l.opening_stock AS "opening_stock", l.doubt AS "doubt", l.first_seen || '+00:00' AS "first_seen", l.last_seen || '+00:00' AS "last_seen", l.last_read_at || '+00:00' AS "last_read_at" FROM listings l JOIN sources s ON s.id = l.source_id WHERE l.merged_into IS NULL AND l.status = 'live' AND s.enabled;
CREATE VIEW listing_history AS SELECT l.id AS "listing_id", l.vehicle_id AS "vehicle_id", s.key AS "source", s.name AS "source_name", l.url AS "url", l.year AS "year", l.make AS "make", l.model AS "model", l.variant AS "variant", l.category AS "category", l.condition AS "condition", l.price AS "price", l.currency AS "currency", l.price_basis AS "price_basis", l.price_excl_charges AS "price_excl_charges", l.poa AS "poa", l.odometer_km AS "odometer_km", l.vin AS "vin", l.stock_number AS "stock_number", l.body AS "body", l.transmission AS "transmission", l.fuel AS "fuel", l.drivetrain AS "drivetrain", l.engine AS "engine", l.colour AS "colour", l.location AS "location", l.image_url AS "image_url", l.reserved AS "reserved", l.written_off AS "written_off", l.opening_stock AS "opening_stock", l.doubt AS "doubt", l.first_seen || '+00:00' AS "first_seen", l.last_seen || '+00:00' AS "last_seen", l.last_read_at || '+00:00' AS "last_read_at", l.status AS "status", l.ended_at || '+00:00' AS "ended_at" FROM listings l JOIN sources s ON s.id = l.source_id WHERE l.merged_into IS NULL;
CREATE VIEW listing_events AS SELECT e.id AS "event_id", coalesce(l.merged_into,l.id) AS "listing_id", s.key AS "source", e.url AS "url", e.kind AS "kind", e.at || '+00:00' AS "at", e.evidence AS "evidence", e.price AS "price", e.previous_price AS "previous_price", e.price_basis AS "price_basis", e.currency AS "currency", e.poa AS "poa", e.previous_url AS "previous_url", e.last_alive_at || '+00:00' AS "last_alive_at", e.imported AS "imported" FROM events e JOIN listings l ON l.id = e.listing_id JOIN sources s ON s.id = e.source_id;
CREATE VIEW prices AS SELECT l.id||'-'||p.spell AS "price_id", l.id AS "listing_id", l.vehicle_id AS "vehicle_id", s.key AS "source", l.url AS "url", l.year AS "year", l.make AS "make", l.model AS "model", l.variant AS "variant", l.odometer_km AS "odometer_km", p.price AS "price", p.price_basis AS "price_basis", p.currency AS "currency", p.poa AS "poa", p.began_at || '+00:00' AS "began_at", p.ended_at || '+00:00' AS "ended_at", CASE p.next_status WHEN 0 THEN 'repriced' WHEN 1 THEN 'delisted' WHEN 2 THEN 'lapsed' END AS "ended_as" FROM (
WITH stamped AS (
    SELECT coalesce(l.merged_into,l.id) listing_id, e.id, e.kind, e.at, e.price, e.price_basis, e.currency, e.poa,
        min(CASE WHEN e.pass_id IS NOT NULL THEN e.at END)
            OVER (PARTITION BY coalesce(l.merged_into,l.id) ORDER BY e.id DESC) latest
    FROM events e JOIN listings l ON l.id = e.listing_id
), timed AS (
    SELECT *, CASE WHEN latest < at THEN latest ELSE at END since FROM stamped
), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY listing_id ORDER BY since, id) place FROM timed
), stated AS (
    -- The status that the latest event set: 0 is live, 1 delisted and 2 lapsed.
    SELECT *, coalesce(max(3 * place + CASE kind WHEN 'listed' THEN 0 WHEN 'relisted' THEN 0
            WHEN 'delisted' THEN 1 WHEN 'lapsed' THEN 2 END) OVER so_far % 3, 0) status,
        lead(place) OVER so_far IS NULL is_last
    FROM numbered WINDOW so_far AS (PARTITION BY listing_id ORDER BY place)
), asks AS (
    -- The listing's own row has the last word.
    SELECT a.listing_id, 2 * a.place + own.n place, a.status,
        CASE WHEN own.n = 1 AND a.status = 0 AND l.last_read_at > a.since
            THEN l.last_read_at ELSE a.since END since,
        CASE own.n WHEN 1 THEN l.price ELSE a.price END price,
        CASE own.n WHEN 1 THEN l.price_basis ELSE a.price_basis END price_basis,
        CASE own.n WHEN 1 THEN l.currency ELSE a.currency END currency,
        CASE own.n WHEN 1 THEN l.poa ELSE a.poa END poa
    FROM stated a JOIN listings l ON l.id = a.listing_id
        JOIN (SELECT 0 n UNION ALL SELECT 1) own ON own.n = 0 OR a.is_last
), followed AS (
    SELECT *, lead(since) OVER (PARTITION BY listing_id ORDER BY place) next_since FROM asks
), compared AS (
    SELECT *, CASE WHEN lag(status) OVER so_far = status AND lag(poa) OVER so_far = poa
            AND coalesce(lag(price) OVER so_far, -1) = coalesce(price, -1)
            AND coalesce(lag(price_basis) OVER so_far, price_basis, '') = coalesce(price_basis, '')
            AND coalesce(lag(currency) OVER so_far, currency, '') = coalesce(currency, '')
        THEN 0 ELSE 1 END is_new
    FROM followed WHERE next_since IS NULL OR next_since > since
    WINDOW so_far AS (PARTITION BY listing_id ORDER BY place)
), counted AS (
    SELECT *, sum(is_new) OVER (PARTITION BY listing_id ORDER BY place) spell FROM compared
)
SELECT listing_id, spell, status, price, poa, max(price_basis) price_basis, max(currency) currency,
    min(since) began_at, lead(min(since)) OVER in_turn ended_at, lead(status) OVER in_turn next_status
FROM counted GROUP BY listing_id, spell, status, price, poa
WINDOW in_turn AS (PARTITION BY listing_id ORDER BY spell)
) p JOIN listings l ON l.id = p.listing_id JOIN sources s ON s.id = l.source_id WHERE p.status = 0;
CREATE VIEW source_health AS SELECT s.key AS "source", s.name AS "source_name", s.kind AS "kind", s.enabled AS "enabled", s.suburb AS "suburb", s.state AS "state", s.postcode AS "postcode", h.health AS "health", h.reason AS "reason", h.since || '+00:00' AS "since", h.last_outcome AS "last_outcome", h.last_attempt_at || '+00:00' AS "last_attempt_at", h.live_listings AS "live_listings", h.stated_cars AS "stated_cars", h.cars_in_doubt AS "cars_in_doubt", h.price_share AS "price_share", h.odometer_share AS "odometer_share", h.vin_share AS "vin_share", h.checked_at || '+00:00' AS "checked_at" FROM sources s LEFT JOIN health_records h ON h.source_id = s.id WHERE s.removed_at IS NULL;
COMMIT;
