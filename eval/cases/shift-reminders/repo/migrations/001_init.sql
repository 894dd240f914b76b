CREATE TABLE locations (
  id serial PRIMARY KEY,
  name text NOT NULL,
  time_zone text NOT NULL
);

CREATE TABLE staff (
  id serial PRIMARY KEY,
  name text NOT NULL,
  phone text NOT NULL,
  sms_opt_in boolean NOT NULL DEFAULT false
);

CREATE TABLE shifts (
  id serial PRIMARY KEY,
  location_id integer NOT NULL REFERENCES locations,
  staff_id integer NOT NULL REFERENCES staff,
  starts_at timestamp NOT NULL,
  minutes integer NOT NULL,
  closed boolean NOT NULL DEFAULT false
);
