CREATE TABLE book_orders (
  id serial PRIMARY KEY,
  user_id integer NOT NULL REFERENCES users ON DELETE CASCADE,
  shipping_address text NOT NULL
);

CREATE TABLE invoices (
  number serial PRIMARY KEY,
  order_id integer NOT NULL REFERENCES book_orders ON DELETE CASCADE,
  billed_to text NOT NULL,
  cents integer NOT NULL,
  issued_on date NOT NULL
);
