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
INSERT INTO "corroborations" VALUES(6,'2027-01-03 01:14:30.840813',2,'complete traversal 2 (sitemap, 4 URLs)');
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
	pass_id INTEGER, 
	CONSTRAINT pk_events PRIMARY KEY (id), 
	CONSTRAINT fk_events_listing_id FOREIGN KEY(listing_id) REFERENCES listings (id), 
	CONSTRAINT fk_events_pass_id FOREIGN KEY(pass_id) REFERENCES passes (id), 
	CONSTRAINT fk_events_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "events" VALUES(1,1,'eca5faddf82803c5','http://127.0.0.1:51771/used-cars/2016-mazda-cx-5-7001','listed','2027-01-02 13:14:30.779245','its page shows it for sale',20010,NULL,NULL,NULL,1);
INSERT INTO "events" VALUES(2,1,'eca55ab362d38ee9','http://127.0.0.1:51771/used-cars/2015-toyota-corolla-7000','listed','2027-01-02 13:14:30.782158','its page shows it for sale',20000,NULL,NULL,NULL,1);
INSERT INTO "events" VALUES(3,1,'eca501aa75f795b7','http://127.0.0.1:51771/used-cars/2018-kia-cerato-%E8%BB%8A-7003','listed','2027-01-02 13:14:30.784034','its page shows it for sale',20030,NULL,NULL,NULL,1);
INSERT INTO "events" VALUES(4,1,'eca591dc49e45866','http://127.0.0.1:51771/used-cars/2017-ford-ranger-7002','listed','2027-01-02 13:14:30.786058','its page shows it for sale',20020,NULL,NULL,NULL,1);
INSERT INTO "events" VALUES(5,1,'eca5faddf82803c5','http://127.0.0.1:51771/used-cars/2016-mazda-cx-5-7001','price_changed','2027-01-03 01:14:30.838446','the asking price went from 20,010 to 18,990',18990,20010,NULL,NULL,2);
INSERT INTO "events" VALUES(6,1,'eca55ab362d38ee9','http://127.0.0.1:51771/used-cars/2015-toyota-corolla-7000','delisted','2027-01-03 01:14:30.840630','HTTP 404',20000,NULL,NULL,'2027-01-02 13:14:30.782158',2);
INSERT INTO "events" VALUES(7,1,'eca5ecdc8604b4d3','http://127.0.0.1:51771/used-cars/2019-toyota-corolla-7004','listed','2027-01-03 01:14:30.840630','its page shows it for sale',20040,NULL,NULL,NULL,2);
CREATE TABLE evidence_in_transit (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	shelf TEXT NOT NULL, 
	url TEXT NOT NULL, 
	packed BLOB NOT NULL, 
	CONSTRAINT pk_evidence_in_transit PRIMARY KEY (id), 
	CONSTRAINT fk_evidence_in_transit_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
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
INSERT INTO "index_files" VALUES(1,'http://127.0.0.1:51771/sitemap.xml','"3db548c9731bf5b156e3007d11767cf6fdbaa61d"',NULL,X'780195CD4B0EC2201485E1BD9030EB152E5A4166367115C60129F88828E696263EE2DE8518E73567FC7F67CB468A43C8AC79B163CE372B042A3D9365685BD41AC538040FBDA34128894BB8B8A777D0DFA1052D2532CB94948A3593720DFB441EC85D0F816AAFBE3D4EEC0D9C4FE53C90CB09F8C6F0AEE3665DA1F97FD00A727AA45CAC4429465789C58F78EF3E61C84B52');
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
	vehicle_id TEXT NOT NULL, 
	CONSTRAINT pk_listings PRIMARY KEY (id), 
	CONSTRAINT fk_listings_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "listings" VALUES('eca5faddf82803c5',1,'http://127.0.0.1:51771/used-cars/2016-mazda-cx-5-7001','live',2016,'Mazda','CX-5',NULL,NULL,18990,'AUD',NULL,NULL,0,43001,'JTNBA3HK70J104766','U5001',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-02 13:14:30.779245','2027-01-03 01:14:30.840584','2027-01-03 01:14:30.840584',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'a27857e78b5a4e58');
INSERT INTO "listings" VALUES('eca55ab362d38ee9',1,'http://127.0.0.1:51771/used-cars/2015-toyota-corolla-7000','delisted',2015,'Toyota','Corolla',NULL,NULL,20000,'AUD',NULL,NULL,0,40000,'JTNBA3HK70J104729','U5000',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-02 13:14:30.782158','2027-01-02 13:14:30.782158','2027-01-02 13:14:30.782158',1,1,'2027-01-03 01:14:30.840630',NULL,NULL,NULL,NULL,NULL,NULL,'5134f3035c2e1fd9');
INSERT INTO "listings" VALUES('eca501aa75f795b7',1,'http://127.0.0.1:51771/used-cars/2018-kia-cerato-%E8%BB%8A-7003','live',2018,'Kia','Cerato',NULL,NULL,20030,'AUD',NULL,NULL,0,49003,'JTNBA3HK70J104840','U5003',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-02 13:14:30.784034','2027-01-03 01:14:30.829695','2027-01-02 13:14:30.784034',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'32773084d69664a5');
INSERT INTO "listings" VALUES('eca591dc49e45866',1,'http://127.0.0.1:51771/used-cars/2017-ford-ranger-7002','live',2017,'Ford','Ranger',NULL,NULL,20020,'AUD',NULL,NULL,0,46002,'JTNBA3HK70J104803','U5002',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-02 13:14:30.786058','2027-01-03 01:14:30.829695','2027-01-02 13:14:30.786058',1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'393876a7c1cf2e82');
INSERT INTO "listings" VALUES('eca5ecdc8604b4d3',1,'http://127.0.0.1:51771/used-cars/2019-toyota-corolla-7004','live',2019,'Toyota','Corolla',NULL,NULL,20040,'AUD',NULL,NULL,0,52004,'JTNBA3HK70J104877','U5004',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,'2027-01-03 01:14:30.840630','2027-01-03 01:14:30.840630','2027-01-03 01:14:30.840630',2,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,'8a80965cdac996a6');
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
	confirm_after DATETIME, 
	CONSTRAINT pk_pages PRIMARY KEY (source_id, url), 
	CONSTRAINT fk_pages_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
)
 WITHOUT ROWID

;
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:51771/used-cars/2015-toyota-corolla-7000',1,1,0,'2001',NULL,'gone','2027-01-03 01:14:30.835519',0,'HTTP 404',NULL,NULL,NULL,'eca55ab362d38ee9',NULL,NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:51771/used-cars/2016-mazda-cx-5-7001',1,1,1,'2002',NULL,'car','2027-01-03 01:14:30.840584',0,NULL,'"92e6edbffe1fe14121ca45582a4da5e434b0cbb8"',NULL,NULL,'eca5faddf82803c5',NULL,NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:51771/used-cars/2017-ford-ranger-7002',1,1,1,'2001',NULL,'car','2027-01-02 13:14:30.786058',0,NULL,'"208f17f7af7354f4b777a231b1b1cd5d3e503274"',NULL,NULL,'eca591dc49e45866',NULL,NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:51771/used-cars/2018-kia-cerato-%E8%BB%8A-7003',1,1,1,'2001',NULL,'car','2027-01-02 13:14:30.784034',0,NULL,'"56f6d17c6528866d291440bf8d16584fcd185695"',NULL,NULL,'eca501aa75f795b7',NULL,NULL,NULL);
INSERT INTO "pages" VALUES(1,'http://127.0.0.1:51771/used-cars/2019-toyota-corolla-7004',2,0,1,'2001',NULL,'car','2027-01-03 01:14:30.839399',0,NULL,'"09d698a1e8da65b9a415ee2e1885f3678fbbf0a7"',NULL,NULL,'eca5ecdc8604b4d3',NULL,NULL,NULL);
CREATE TABLE passes (
	id INTEGER NOT NULL, 
	job TEXT NOT NULL, 
	run_id TEXT, 
	attempts INTEGER NOT NULL, 
	started_at DATETIME NOT NULL, 
	finished_at DATETIME, 
	CONSTRAINT pk_passes PRIMARY KEY (id)
);
INSERT INTO "passes" VALUES(1,'deep',NULL,1,'2027-01-02 13:14:30.415864','2027-01-02 13:14:30.809965');
INSERT INTO "passes" VALUES(2,'deep',NULL,1,'2027-01-03 01:14:30.811380','2027-01-03 01:14:30.851282');
CREATE TABLE publications (
	board TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	rows INTEGER NOT NULL, 
	CONSTRAINT pk_publications PRIMARY KEY (board)
);
CREATE TABLE pulses (
	name TEXT NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_pulses PRIMARY KEY (name)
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
	hosts JSON, 
	CONSTRAINT pk_sources PRIMARY KEY (id), 
	CONSTRAINT uq_sources_key UNIQUE ("key")
);
INSERT INTO "sources" VALUES(1,'yard-1','yard-1','http://127.0.0.1:51771','dealer',1,NULL,NULL,NULL,NULL,NULL,'2027-01-02 13:14:30.413948','2027-01-02 13:14:30.413948',NULL,'2027-01-03 01:14:30.824596',0,0,NULL);
INSERT INTO "sources" VALUES(2,'café-車','café-車',NULL,'feed',1,NULL,NULL,NULL,NULL,NULL,'2027-01-02 13:14:30.415370','2027-01-02 13:14:30.415370',NULL,NULL,0,0,NULL);
CREATE TABLE traversals (
	id INTEGER NOT NULL, 
	source_id INTEGER NOT NULL, 
	pass_id INTEGER NOT NULL, 
	at DATETIME NOT NULL, 
	outcome TEXT NOT NULL, 
	method TEXT NOT NULL, 
	urls INTEGER NOT NULL, 
	car_urls INTEGER NOT NULL, 
	note TEXT NOT NULL, 
	CONSTRAINT pk_traversals PRIMARY KEY (id), 
	CONSTRAINT fk_traversals_pass_id FOREIGN KEY(pass_id) REFERENCES passes (id), 
	CONSTRAINT fk_traversals_source_id FOREIGN KEY(source_id) REFERENCES sources (id)
);
INSERT INTO "traversals" VALUES(1,1,1,'2027-01-02 13:14:30.772816','complete','sitemap',4,4,'');
INSERT INTO "traversals" VALUES(2,1,2,'2027-01-03 01:14:30.829695','complete','sitemap',4,4,'');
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
	price_basis TEXT, 
	CONSTRAINT pk_watch_cars PRIMARY KEY (watch_id, listing_id), 
	CONSTRAINT fk_watch_cars_watch_id FOREIGN KEY(watch_id) REFERENCES watches (id)
);
CREATE TABLE watch_news (
	id INTEGER NOT NULL, 
	watch_id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	words TEXT NOT NULL, 
	told JSON NOT NULL, 
	CONSTRAINT pk_watch_news PRIMARY KEY (id), 
	CONSTRAINT fk_watch_news_watch_id FOREIGN KEY(watch_id) REFERENCES watches (id)
);
CREATE TABLE watches (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	filters JSON NOT NULL, 
	added_at DATETIME NOT NULL, 
	CONSTRAINT pk_watches PRIMARY KEY (id), 
	CONSTRAINT uq_watches_name UNIQUE (name)
);
CREATE TABLE yardwatch_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT yardwatch_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "yardwatch_version" VALUES('0001');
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
INSERT INTO "yields" VALUES(1,'2027-01-02 13:14:30.761963',4,4,4,4);
INSERT INTO "yields" VALUES(1,'2027-01-03 01:14:30.824596',3,3,3,3);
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
COMMIT;
