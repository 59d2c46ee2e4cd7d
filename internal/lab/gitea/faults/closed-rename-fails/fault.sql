CREATE TRIGGER fault BEFORE UPDATE OF name ON issue WHEN OLD.is_closed AND NEW.name != OLD.name
BEGIN
  SELECT RAISE(ABORT, 'closed issues are archived');
END;
