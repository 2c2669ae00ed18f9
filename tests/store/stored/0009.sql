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
INSERT INTO "corroborations" VALUES(6,'2027-01-03 15:29:02.461304',2,'complete traversal 2 (sitemap, 4 URLs)');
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
INSERT INTO "events" VALUES(1,1,'eca58b66583ca4ba','http://127.0.0.1:46445/used-cars/2016-mazda-cx-5-7001','listed','2027-01-03 03:29:02.357976','its page shows it for sale',20010,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(2,1,'eca5685c32281afc','http://127.0.0.1:46445/used-cars/2015-toyota-corolla-7000','listed','2027-01-03 03:29:02.361812','its page shows it for sale',20000,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(3,1,'eca53bac397c3202','http://127.0.0.1:46445/used-cars/2018-kia-cerato-%E8%BB%8A-7003','listed','2027-01-03 03:29:02.365861','its page shows it for sale',20030,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(4,1,'eca5c46541150386','http://127.0.0.1:46445/used-cars/2017-ford-ranger-7002','listed','2027-01-03 03:29:02.367354','its page shows it for sale',20020,NULL,NULL,NULL,1,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(5,1,'eca58b66583ca4ba','http://127.0.0.1:46445/used-cars/2016-mazda-cx-5-7001','price_changed','2027-01-03 15:29:02.453222','the asking price went from 20,010 to 18,990',18990,20010,NULL,NULL,2,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(6,1,'eca5685c32281afc','http://127.0.0.1:46445/used-cars/2015-toyota-corolla-7000','delisted','2027-01-03 15:29:02.461124','HTTP 404',20000,NULL,NULL,'2027-01-03 03:29:02.361812',2,NULL,'AUD',0,0);
INSERT INTO "events" VALUES(7,1,'eca540ed94fcd4c9','http://127.0.0.1:46445/used-cars/2019-toyota-corolla-7004','listed','2027-01-03 15:29:02.461124','its page shows it for sale',20040,NULL,NULL,NULL,2,NULL,'AUD',0,0);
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
INSERT INTO "index_files" VALUES(1,'http://127.0.0.1:46445/sitemap.xml','"a7406cc75aff5fa0c8b2c99d330753379c15cea8"',NULL,X'780195CDC90EC2201485E1772161D72B83B4547636F1298C0B52708828E6421387F8EE428CFB9AB3FEBFB3251386E433695EE498F3CD3026A45EF0326154A754CBA6E41D8C1613935C7470B14F6761BC430B9A73410C919C4BD2CCCA35EC233A407B3D78ACBDFCF66266DFC3F954CE3DDA1C816E7A3A0CB45F5768F91FB4821C1F31172B620CC15642FD88F7EE0366744B5A');
CREATE TABLE index_memories (
	source_id INTEGER NOT NULL, 
	contents BLOB NOT NULL, 
	CONSTRAINT pk_index_memories PRIMARY KEY (source_id), 
	CONSTRAINT fk_index_memories_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "index_memories" VALUES(1,X'78018D90DD8AC3201484DFE5DC6EBA18CD4FE373F4AE1491E4A4911A0D1EDBB094BCFB9ADD7461611772A738339F33E7BC3E56A21145C5B327F4C622817C2E193CB4359D8E3E90A2786F6F207B6D0933201371D493EACC1529823CD61517B5285300584371F3AF47E59DFD0079BE64309B387441CFEEFB4A5147EC54AB4392BBBBB51998041A7C48891B68F48F2489FE259874D023465C2DEB0FA90D667AE11C62472A60EB4397DEB78868C6AF3ED0636C07A5FB80348004CE787D60F981891313923792F177DE30C1C41B639231C8D214211598B54DCDF7E809516DD3906A07EDAEF8DB98971BA8C88F6553FC8092F1A6B6E1F680FC84EE2FFD7FF9BD718686FD8E65B97C02EE0B9B4F');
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
INSERT INTO "listings" VALUES('eca58b66583ca4ba',1,'http://127.0.0.1:46445/used-cars/2016-mazda-cx-5-7001','live',2016,'Mazda','CX-5',NULL,NULL,18990,'AUD',NULL,NULL,0,43001,'JTNBA3HK70J104766','U5001',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 03:29:02.357976','2027-01-03 15:29:02.453222','2027-01-03 15:29:02.453222',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'a27857e78b5a4e58',NULL,NULL,0,0,NULL,'0.2.0','[["2027-01-03T03:29:02.357976+00:00", 20010, null, "AUD", false], ["2027-01-03T15:29:02.453222+00:00", 18990, null, "AUD", false]]',NULL,'car');
INSERT INTO "listings" VALUES('eca5685c32281afc',1,'http://127.0.0.1:46445/used-cars/2015-toyota-corolla-7000','delisted',2015,'Toyota','Corolla',NULL,NULL,20000,'AUD',NULL,NULL,0,40000,'JTNBA3HK70J104729','U5000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 03:29:02.361812','2027-01-03 03:29:02.361812','2027-01-03 03:29:02.361812',1,1,'2027-01-03 15:29:02.461124',NULL,NULL,NULL,NULL,NULL,NULL,'5134f3035c2e1fd9',NULL,NULL,0,0,'2027-01-03 15:29:02.439844','0.2.0',NULL,NULL,'car');
INSERT INTO "listings" VALUES('eca53bac397c3202',1,'http://127.0.0.1:46445/used-cars/2018-kia-cerato-%E8%BB%8A-7003','live',2018,'Kia','Cerato',NULL,NULL,20030,'AUD',NULL,NULL,0,49003,'JTNBA3HK70J104840','U5003',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 03:29:02.365861','2027-01-03 15:29:02.439844','2027-01-03 03:29:02.365861',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'32773084d69664a5',NULL,NULL,0,0,NULL,'0.2.0',NULL,NULL,'car');
INSERT INTO "listings" VALUES('eca5c46541150386',1,'http://127.0.0.1:46445/used-cars/2017-ford-ranger-7002','live',2017,'Ford','Ranger',NULL,NULL,20020,'AUD',NULL,NULL,0,46002,'JTNBA3HK70J104803','U5002',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 03:29:02.367354','2027-01-03 15:29:02.439844','2027-01-03 03:29:02.367354',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'393876a7c1cf2e82',NULL,NULL,0,0,NULL,'0.2.0',NULL,NULL,'car');
INSERT INTO "listings" VALUES('eca540ed94fcd4c9',1,'http://127.0.0.1:46445/used-cars/2019-toyota-corolla-7004','live',2019,'Toyota','Corolla',NULL,NULL,20040,'AUD',NULL,NULL,0,52004,'JTNBA3HK70J104877','U5004',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 15:29:02.461124','2027-01-03 15:29:02.461124','2027-01-03 15:29:02.461124',2,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'8a80965cdac996a6',NULL,NULL,0,0,NULL,'0.2.0',NULL,NULL,'car');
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
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46445/used-cars/2015-toyota-corolla-7000',1,1,0,'2001',NULL,'gone','2027-01-03 15:29:02.449006',0,'HTTP 404',NULL,NULL,NULL,'eca5685c32281afc',NULL,NULL,NULL,'2027-01-03 15:29:02.449006',NULL,NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46445/used-cars/2016-mazda-cx-5-7001',1,1,1,'2002',NULL,'car','2027-01-03 15:29:02.453222',0,NULL,'"92e6edbffe1fe14121ca45582a4da5e434b0cbb8"',NULL,NULL,'eca58b66583ca4ba',NULL,NULL,NULL,'2027-01-03 15:29:02.453222','1e5-cfbc35b6',NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46445/used-cars/2017-ford-ranger-7002',1,1,1,'2001',NULL,'car','2027-01-03 03:29:02.367354',0,NULL,'"208f17f7af7354f4b777a231b1b1cd5d3e503274"',NULL,NULL,'eca5c46541150386',NULL,NULL,NULL,'2027-01-03 03:29:02.367354','1e9-403195f6',NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46445/used-cars/2018-kia-cerato-%E8%BB%8A-7003',1,1,1,'2001',NULL,'car','2027-01-03 03:29:02.365861',0,NULL,'"56f6d17c6528866d291440bf8d16584fcd185695"',NULL,NULL,'eca53bac397c3202',NULL,NULL,NULL,'2027-01-03 03:29:02.365861','1e5-364c956b',NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:46445/used-cars/2019-toyota-corolla-7004',2,0,1,'2001',NULL,'car','2027-01-03 15:29:02.455460',0,NULL,'"09d698a1e8da65b9a415ee2e1885f3678fbbf0a7"',NULL,NULL,'eca540ed94fcd4c9',NULL,NULL,NULL,'2027-01-03 15:29:02.455460','1f5-4c4fd658',NULL,NULL);
CREATE TABLE passes (
	id INTEGER NOT NULL, 
	job TEXT NOT NULL, 
	run_id TEXT, 
	attempts INTEGER NOT NULL, 
	started_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	CONSTRAINT pk_passes PRIMARY KEY (id)
);
INSERT INTO "passes" VALUES(1,'deep',NULL,1,'2027-01-03 03:29:01.943984','2027-01-03 03:29:02.399026');
INSERT INTO "passes" VALUES(2,'deep',NULL,1,'2027-01-03 15:29:02.399497','2027-01-03 15:29:02.468492');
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
INSERT INTO "sources" VALUES(1,'yard-1','yard-1','http://127.0.0.1:46445','dealer',1,NULL,NULL,NULL,NULL,NULL,'2027-01-03 03:29:01.941961','2027-01-03 03:29:01.941961',NULL,'2027-01-03 15:29:02.417543',0,0,NULL,NULL,NULL,0.0);
INSERT INTO "sources" VALUES(2,'café-車','café-車',NULL,'feed',1,NULL,NULL,NULL,NULL,NULL,'2027-01-03 03:29:01.943611','2027-01-03 03:29:01.943611',NULL,NULL,0,0,NULL,NULL,NULL,NULL);
INSERT INTO "sources" VALUES(3,'branch','Branch','https://branch.example','dealer',1,NULL,NULL,NULL,NULL,NULL,'2027-01-03 15:29:03.465669','2027-01-03 15:29:03.465669',NULL,NULL,0,0,NULL,NULL,'Jarrah',NULL);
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
INSERT INTO "templates" VALUES(1,NULL,'None None AUD 176b1fde','0.2.0','{"regions":[["head > title::text","heading"],["main:not([class]):not([style]):not([hidden]) > h1:not([class]):not([style]):not([hidden]) ::text","heading"],["main:not([class]):not([style]):not([hidden]) > p[class=\"price\"]:not([style]):not([hidden])::text","price"]],"precedents":{"c3de01e9624ccf9d":{"answer":[0],"disagreements":0,"agreements":0},"ffc61927b2d52486":{"answer":[0],"disagreements":0,"agreements":0},"1f9bd35de8affb6c":{"answer":[0],"disagreements":0,"agreements":0},"d4c035c166b15b02":{"answer":[null],"disagreements":0,"agreements":0},"0ce10993b6401c56":{"answer":[null],"disagreements":0,"agreements":0},"f8406a2567a4fd31":{"answer":[0,"AUD",null,null,false],"disagreements":0,"agreements":0},"5beee5a38c652104":{"answer":[0],"disagreements":0,"agreements":0},"98769de997f0ca90":{"answer":[0],"disagreements":0,"agreements":0},"f25f131066d80976":{"answer":[0],"disagreements":0,"agreements":0},"7182bf7b20a59797":{"answer":[null],"disagreements":0,"agreements":0},"1c93b5bd0c6d4868":{"answer":[null],"disagreements":0,"agreements":0},"243f4ec2f2885423":{"answer":[null],"disagreements":0,"agreements":0},"0a5b0b4555d0a458":{"answer":[null],"disagreements":0,"agreements":0},"b5b345e3c1dad1be":{"answer":[null],"disagreements":0,"agreements":0},"33e0a430d8562828":{"answer":[null],"disagreements":0,"agreements":0},"76b1b42a5dd006f7":{"answer":[null],"disagreements":0,"agreements":0},"52a1d134bcd29cb8":{"answer":[null],"disagreements":0,"agreements":0},"97d166c8b5c20972":{"answer":[false,false],"disagreements":0,"agreements":0},"284c7ab269000cf6":{"answer":["car"],"disagreements":0,"agreements":0},"43f2fb1649b7f237":{"answer":[0,"AUD",null,null,false],"disagreements":0,"agreements":0}},"pages":["a6a97101a9216283","073b0abc7f968fdd","e1039dfd143b0bcd"],"waiting":[],"splits_text":false}','{"notices": [], "figures": [], "taken": [], "cars": ["JTNBA3HK70J104766", "JTNBA3HK70J104729", "JTNBA3HK70J104840", "JTNBA3HK70J104803"]}','');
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
INSERT INTO "traversals" VALUES(1,1,1,'2027-01-03 03:29:02.353961','complete','sitemap',4,4,'',NULL,NULL);
INSERT INTO "traversals" VALUES(2,1,2,'2027-01-03 15:29:02.439844','complete','sitemap',4,4,'',NULL,NULL);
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
	told JSON NOT NULL, at DATETIME, url TEXT, 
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
INSERT INTO "watches" VALUES('70186c13597b41ee945622e0869a9e9d','cheap','{"make": ["Kia", "Mazda"], "max_price": 25000}','2027-01-03 15:29:02.560252','[]',0);
CREATE TABLE yardwatch_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT yardwatch_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "yardwatch_version" VALUES('0009');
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
INSERT INTO "yields" VALUES(1,'2027-01-03 03:29:02.286974',4,4,4,4);
INSERT INTO "yields" VALUES(1,'2027-01-03 15:29:02.417543',2,2,2,2);
CREATE INDEX ix_listings_held_since ON listings (held_since) WHERE held_since IS NOT NULL;
CREATE INDEX ix_listings_source_id ON listings (source_id);
CREATE INDEX ix_listings_stock_number ON listings (lower(stock_number), year);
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
