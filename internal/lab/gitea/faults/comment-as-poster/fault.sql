CREATE TRIGGER fault AFTER INSERT ON comment
BEGIN
  UPDATE comment SET poster_id = (SELECT poster_id FROM issue WHERE id = NEW.issue_id) WHERE id = NEW.id;
END;
